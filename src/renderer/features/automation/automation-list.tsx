import { clsx } from 'clsx';
import { type ReactNode, useEffect } from 'react';
import { type Automation, AUTOMATION_KINDS, type AutomationRef } from '../../../shared/automation.ts';
import { KINDS } from './kinds.ts';
import { STATE_NAMES, StateMark } from './state-mark.tsx';

export const keyOf = ({ kind, id }: AutomationRef): string => `automation-${kind}-${encodeURIComponent(id)}`;

interface AutomationListProps {
  automations: Automation[];
  selected: Automation;
  onSelect(automation: Automation): void;
}

export function AutomationList({ automations, selected, onSelect }: AutomationListProps): ReactNode {
  const activeId = keyOf(selected);
  useEffect(() => {
    document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const row = (automation: Automation): ReactNode => (
    <div
      key={automation.id}
      id={keyOf(automation)}
      role="option"
      aria-selected={automation === selected}
      className={clsx(
        'mb-0.5 flex h-12.5 flex-col justify-center rounded-md px-2 -outline-offset-1 outline-accent',
        automation === selected ? 'bg-selected group-focus-visible/list:outline-[1.5px]' : 'hover:bg-hover',
      )}
      onClick={() => onSelect(automation)}
    >
      <div className="flex items-center gap-2">
        <StateMark state={automation.state} />
        <span className="mr-auto truncate font-medium">{automation.name}</span>
        <span
          className={clsx(
            'shrink-0 text-xs text-faint',
            automation.state === 'active' ? 'sr-only' : '@max-3xl:sr-only',
          )}
        >
          {STATE_NAMES[automation.state]}
        </span>
      </div>
      <div className="truncate pl-5.5 text-sm text-muted">{automation.summary}</div>
    </div>
  );

  return (
    <div
      data-autofocus
      role="listbox"
      aria-label="Automations"
      aria-activedescendant={activeId}
      tabIndex={0}
      className="group/list w-[clamp(200px,32%,360px)] shrink-0 scroll-py-8 overflow-y-auto border-r px-1.5 pb-1.5 outline-none"
    >
      {AUTOMATION_KINDS.map((kind) => {
        const ofKind = automations.filter((automation) => automation.kind === kind);
        const name = `${KINDS[kind].label}s`;
        return (
          ofKind.length > 0 && (
            <div key={kind} role="group" aria-label={name}>
              <div aria-hidden className="px-2 pt-3 pb-1 text-xs font-medium text-faint">
                {name}
              </div>
              {ofKind.map(row)}
            </div>
          )
        );
      })}
    </div>
  );
}
