import { clsx } from 'clsx';
import { Flag } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Automation } from '../../../shared/automation.ts';
import { withHiddenShown } from '../../../shared/inbox.ts';
import { Button } from '../../ui/button.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import { openInbox } from '../inbox/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { actionsFor, perform } from './actions.ts';
import { KINDS } from './kinds.ts';
import { STATE_NAMES, StateMark } from './state-mark.tsx';
import { TimelineView } from './timeline-view.tsx';

const SHOWN_ESCALATIONS = 3;

function Waiting({ kind, id, sessionId }: Automation): ReactNode {
  const escalations = useWorkspace((workspace) => workspace.escalations) ?? [];
  return escalations
    .filter((item) =>
      item.origin
        ? item.origin.kind === kind && item.origin.id === id
        : sessionId && item.sessionId === sessionId,
    )
    .slice(0, SHOWN_ESCALATIONS)
    .map((item) => (
      <button
        key={item.id}
        type="button"
        className="flex items-center gap-2 rounded-md bg-blocked/10 px-2.5 py-2 text-left hover:bg-blocked/15"
        onClick={() => openInbox(item.id)}
      >
        <Flag className="fill-current text-blocked" />
        <span className="mr-auto truncate">{item.origin ? item.title : item.summary}</span>
        <span className="shrink-0 text-sm font-medium">Open in the inbox</span>
      </button>
    ));
}

export function AutomationView({ automation }: { automation: Automation }): ReactNode {
  const { kind, id, name, state, summary, facts } = automation;
  return (
    <article aria-label={name} className="flex min-w-0 flex-1 flex-col">
      <div className="flex shrink-0 flex-col gap-2.5 border-b px-5 py-3">
        <div>
          <h2 className="flex items-center gap-2 font-semibold">
            <StateMark state={state} />
            <span title={name} className="truncate">
              {name}
            </span>
            <span className="shrink-0 text-sm font-normal text-faint">
              {KINDS[kind].label} · {STATE_NAMES[state]}
            </span>
          </h2>
          <p
            title={summary}
            className={clsx(
              'line-clamp-3 pl-5.5 wrap-anywhere',
              state === 'trouble' ? 'text-failed' : 'text-muted',
            )}
          >
            {summary}
          </p>
        </div>
        <div className="flex flex-wrap gap-1.5 empty:hidden">
          {actionsFor(automation).map((action) => (
            <Button
              key={action.key ?? action.label}
              aria-keyshortcuts={action.key}
              className={action.key && 'pr-1.5'}
              onClick={() => perform(action)}
            >
              {action.label} {action.key && <KeyCap name={action.key} />}
            </Button>
          ))}
        </div>
      </div>
      <div
        role="document"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto focus-visible:-outline-offset-2"
      >
        <div className="flex max-w-210 flex-col gap-5 px-5 py-4">
          <div className="flex flex-col gap-1.5 empty:hidden">
            <Waiting {...automation} />
          </div>
          <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-5 gap-y-1.5 empty:hidden">
            {Object.entries(facts).map(([label, value]) => (
              <Fragment key={label}>
                <dt className="text-faint">{label}</dt>
                <dd className="whitespace-pre-wrap wrap-anywhere select-text">{withHiddenShown(value)}</dd>
              </Fragment>
            ))}
          </dl>
          <section>
            <h3 className="mb-2.5 text-sm font-medium text-faint">Timeline</h3>
            <TimelineView kind={kind} id={id} />
          </section>
        </div>
      </div>
    </article>
  );
}
