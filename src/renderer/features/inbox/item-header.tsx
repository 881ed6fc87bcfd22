import {
  AlarmClock,
  AlarmClockOff,
  Bell,
  BellOff,
  type LucideIcon,
  SquareTerminal,
  Workflow,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { groupLabel } from '../../../shared/group.ts';
import { type InboxItem, isSetAside } from '../../../shared/inbox.ts';
import type { Session } from '../../../shared/session.ts';
import { IconButton } from '../../ui/button.tsx';
import { clockTime } from '../../ui/clock-time.ts';
import { isHostGroup, machineOf } from '../hosts/store.ts';
import { showSession } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { shortPath } from '../workspace/store.ts';
import { ItemIcon } from './item-icon.tsx';
import { setMuted, snooze, wake } from './set-aside.ts';

interface Tool {
  key: string;
  label: string;
  icon: LucideIcon;
  run(): void;
}

/** What can be done with an item of any kind. */
export function toolsFor(item: InboxItem, session: Session | undefined, isGone: boolean): Tool[] {
  const tools: (Tool | false | undefined)[] = [
    !isGone && !isSetAside(item) && { key: 's', label: 'Snooze', icon: AlarmClock, run: () => snooze(item) },
    !isGone &&
      !!item.snoozedUntil && {
        key: 's',
        label: 'End snooze',
        icon: AlarmClockOff,
        run: () => attempt(wake(item)),
      },
    item.origin && {
      key: 'a',
      label: `Open its ${item.origin.kind}`,
      icon: Workflow,
      run: () => openPage({ name: 'automation', automation: item.origin }),
    },
    session &&
      item.kind !== 'escalation' &&
      session.muted !== 'group' && {
        key: 'm',
        label: session.muted ? 'Unmute session' : 'Mute session',
        icon: session.muted ? Bell : BellOff,
        run: () => attempt(setMuted(session, !session.muted)),
      },
    session && {
      key: 'o',
      label: 'Open its terminal',
      icon: SquareTerminal,
      run: () => showSession(session.id),
    },
  ];
  return tools.filter((tool) => !!tool);
}

interface ItemHeaderProps {
  item: InboxItem;
  session: Session | undefined;
  tools: Tool[];
}

export function ItemHeader({ item, session, tools }: ItemHeaderProps): ReactNode {
  const host = machineOf(item.id);
  const facts = [
    item.snoozedUntil && `Snoozed until ${clockTime(item.snoozedUntil)}`,
    item.kind === 'escalation' &&
      item.title !== session?.title &&
      `From ${item.origin ? `a ${item.origin.kind}` : (session?.title ?? 'outside any session')}`,
    item.kind !== 'escalation' &&
      session?.muted &&
      (session.muted === 'group' ? 'Muted with its group' : 'Muted'),
    session?.tool,
    // A folder is shown with its host, and a branch is not.
    host && (!session || session.worktree) && `on ${host}`,
    session && !isHostGroup(session.group) && groupLabel(session.group),
    session && (session.worktree?.branch ?? shortPath(session.path)),
  ].filter(Boolean);
  return (
    <div className="flex h-13 shrink-0 items-center gap-1 border-b pr-3 pl-5">
      <div className="mr-2 min-w-0 flex-1">
        <h2 className="flex items-center gap-2 font-semibold">
          <ItemIcon item={item} />
          <span title={item.title} className="truncate">
            {item.title}
          </span>
        </h2>
        <p title={session?.path} className="truncate pl-5.5 text-sm text-faint">
          {facts.join(' · ')}
        </p>
      </div>
      {tools.map(({ key, label, icon, run }) => (
        <IconButton
          key={key}
          icon={icon}
          label={label}
          title={`${label} (${key})`}
          aria-keyshortcuts={key}
          onClick={run}
        />
      ))}
    </div>
  );
}
