import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import type { Automation } from '../../../shared/automation.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import { useOverlay } from '../overlays/store.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { pageKeyOf } from '../pages/page-key.ts';
import type { PageProps } from '../pages/store.ts';
import { actionsFor, perform } from './actions.ts';
import { AutomationList, keyOf } from './automation-list.tsx';
import { AutomationView } from './automation-view.tsx';
import { EmptyState, pickKind } from './new-automation.tsx';
import { showAutomation } from './show.ts';
import { useLive } from './use-live.ts';

const MOVES: Record<string, number> = {
  j: 1,
  ArrowDown: 1,
  k: -1,
  ArrowUp: -1,
  Home: -Infinity,
  End: Infinity,
};

const load = (): Promise<Automation[]> => call('automation.list', {});

export function AutomationPage({ automation: wanted }: PageProps<'automation'>): ReactNode {
  const { value: all, error, reload } = useLive(load);
  const body = useRef<HTMLDivElement>(null);
  const selected = all?.find((one) => wanted && keyOf(one) === keyOf(wanted)) ?? all?.[0];
  const focusList = (): void => body.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus();

  // The list comes after the page does, and a button that had the focus goes with its state.
  useEffect(() => {
    const page = body.current?.closest('section');
    if (document.activeElement === document.body && !useOverlay.getState()) page?.focus();
    if (document.activeElement === page) focusList();
  });

  function runFor(key: string, isInText: boolean): (() => void) | undefined {
    if (key === 'n') return pickKind;
    if (!all || !selected) return undefined;
    const by = MOVES[key];
    const action = actionsFor(selected).find((one) => one.key === key);
    if (by === undefined) return action && (() => perform(action));
    // There, the arrows scroll.
    if (isInText && key.length > 1) return undefined;
    return () => {
      focusList();
      showAutomation(all[Math.min(Math.max(all.indexOf(selected) + by, 0), all.length - 1)] ?? selected);
    };
  }

  function onKeyDown(event: KeyboardEvent): void {
    const key = pageKeyOf(event);
    const { repeat, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || (repeat && !MOVES[key])) return;
    const run = runFor(key, !!(event.target as HTMLElement).closest('[role=document]'));
    if (run) event.preventDefault();
    run?.();
  }

  const controls = (
    <Button aria-keyshortcuts="n" className="ml-auto h-6! pr-1" onClick={pickKind}>
      New… <KeyCap name="n" />
    </Button>
  );
  return (
    <PageFrame title="Automation" controls={controls} onKeyDown={onKeyDown}>
      {error && (
        <Notice title="The automations cannot be read" text={error}>
          <Button onClick={reload}>Try again</Button>
        </Notice>
      )}
      <div ref={body} className="flex min-h-0 flex-1 overflow-y-auto empty:hidden">
        {all && selected && (
          <>
            <AutomationList automations={all} selected={selected} onSelect={showAutomation} />
            <AutomationView key={keyOf(selected)} automation={selected} />
          </>
        )}
        {all?.length === 0 && <EmptyState />}
      </div>
    </PageFrame>
  );
}
