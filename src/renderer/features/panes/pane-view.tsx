import { clsx } from 'clsx';
import { type DragEvent, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Pane } from '../../../shared/layout.ts';
import { useDark } from '../../ui/use-dark.ts';
import { LostHostNote } from '../hosts/host-marks.tsx';
import { MAX_SIDE_BY_SIDE, placeSessions } from '../layout/arranging.ts';
import { type Zone, zoneAt } from '../layout/geometry.ts';
import { focusPane } from '../layout/operations.ts';
import { changeLayout, navigate } from '../layout/store.ts';
import { noteKeyboardIn, useKeyboardTurn } from '../overlays/keyboard.ts';
import { type Dragged, dropTarget, useDragged } from '../sessions/drag.ts';
import { TerminalView } from '../terminal/terminal-view.tsx';
import { useSession, useWorkspace } from '../workspace/store.ts';
import { EmptyPane } from './empty-pane.tsx';
import { EndedPane } from './ended-pane.tsx';
import { PaneHeader } from './pane-header.tsx';

const ZONE_BOXES: Record<Zone, string> = {
  left: 'inset-1 right-1/2',
  right: 'inset-1 left-1/2',
  up: 'inset-1 bottom-1/2',
  down: 'inset-1 top-1/2',
  centre: 'inset-1',
};

export interface PaneProps {
  pane: Pane;
  /** Absent when the pane is alone in its tab. */
  number: number | undefined;
  focused: boolean;
  zoomed: boolean;
}

export const PaneView = memo(function PaneView(props: PaneProps): ReactNode {
  const { pane, number, focused } = props;
  const body = useRef<HTMLDivElement>(null);
  const session = useSession(pane.sessionId);
  const settings = useWorkspace((state) => state.settings.terminal);
  const dark = useDark();
  const dragging = useDragged(Boolean);
  const [zone, setZone] = useState<Zone>();
  const keyboardTurn = useKeyboardTurn('panes');
  const turn = focused ? keyboardTurn : 0;
  const terminalId = session?.terminalId;

  useEffect(() => {
    const area = body.current;
    if (!turn || !area || area.contains(document.activeElement)) return;
    (area.querySelector<HTMLElement>('[data-autofocus], textarea') ?? area).focus();
  }, [turn, terminalId]);

  function takeFocus(): void {
    noteKeyboardIn('panes');
    if (!focused) changeLayout((layout) => focusPane(layout, pane.id));
  }

  function planDrop(dragged: Dragged, event: DragEvent): { ids: string[]; zone: Zone } | undefined {
    if (dragged.kind !== 'session') return undefined;
    const ids = (dragged.ids ?? [dragged.id]).filter((id) => id !== pane.sessionId);
    if (ids.length === 0 || ids.length > MAX_SIDE_BY_SIDE) return undefined;
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const at = zoneAt((event.clientX - left) / width, (event.clientY - top) / height);
    return { ids, zone: pane.sessionId ? at : 'centre' };
  }

  return (
    <section
      aria-label={session ? `Pane: ${session.title}` : 'Empty pane'}
      data-pane-id={pane.id}
      data-pane-session={pane.sessionId ?? undefined}
      data-pane-state={session?.state}
      data-focused={focused}
      className="group/pane @container relative flex h-full flex-col overflow-hidden"
      {...dropTarget(
        planDrop,
        (plan) => setZone(plan?.zone),
        (plan) => navigate((layout) => placeSessions(layout, plan.ids, pane.id, plan.zone)),
      )}
    >
      {(session || number) && <PaneHeader {...props} session={session} />}
      <div
        ref={body}
        tabIndex={-1}
        className="relative isolate min-h-0 flex-1 outline-none"
        onFocus={takeFocus}
        onPointerDownCapture={takeFocus}
      >
        {terminalId && (
          <TerminalView
            sessionId={session.id}
            terminalId={terminalId}
            focused={turn > 0}
            covered={props.zoomed && !focused}
            settings={settings}
            dark={dark}
            newlineKey={session.newlineKey}
          />
        )}
        {session && !terminalId && <EndedPane session={session} settings={settings} dark={dark} />}
        {session?.host && <LostHostNote name={session.host} />}
        {!pane.sessionId && <EmptyPane />}
      </div>
      {dragging && zone && (
        <div
          data-drop-zone={zone}
          className={clsx(
            'pointer-events-none absolute rounded-md border-[1.5px] border-accent bg-accent/15',
            ZONE_BOXES[zone],
          )}
        />
      )}
    </section>
  );
});
