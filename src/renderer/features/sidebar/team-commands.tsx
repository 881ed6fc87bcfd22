import { CornerDownRight, Gauge, Unlink } from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { Tick } from '../../ui/tick.tsx';
import type { Command } from '../commands/command.ts';
import { isHostGroup } from '../hosts/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { onSession } from '../sessions/commands.ts';
import { SessionLine } from '../sessions/session-line.tsx';
import { getSession, isArchived, useWorkspace } from '../workspace/store.ts';
import { groupTrail } from './rows.ts';

const USUAL_CAPS = [0, 1, 2, 3, 4, 6, 8];

function descendsFrom(session: Session | undefined, id: string): boolean {
  return !!session && (session.id === id || descendsFrom(getSession(session.parentId), id));
}

function parentChoices({ id, group, parentId, host }: Session): Choice[] {
  return useWorkspace
    .getState()
    .sessions.filter(
      (other) =>
        other.host === host && !isArchived(other) && other.id !== parentId && !descendsFrom(other, id),
    )
    .sort((a, b) => Number(b.group === group) - Number(a.group === group) || a.group.localeCompare(b.group))
    .map((other) => ({
      key: other.id,
      section: groupTrail(other.group),
      name: other.title,
      keywords: other.group,
      content: <SessionLine session={other} />,
      pick: () => attempt(call('session.set', { session: id, parent: other.id })),
    }));
}

function capChoices(group: string, query: string): Choice[] {
  const current = useWorkspace.getState().groups.find(({ path }) => path === group)?.maxConcurrent ?? 0;
  const isNumber = /^\d{1,3}$/.test(query);
  const caps = isNumber ? [Number(query)] : [...new Set([...USUAL_CAPS, current])];
  return caps
    .sort((a, b) => a - b)
    .map((cap) => {
      const name = cap ? `${cap} at once` : 'No limit';
      return {
        key: name,
        section: `Agents at work in ${groupTrail(group)}; further starts are queued`,
        name,
        keywords: isNumber ? query : undefined,
        content: (
          <>
            <Tick on={cap === current} />
            {name}
          </>
        ),
        pick: () => attempt(call('group.update', { group, maxConcurrent: cap })),
      };
    });
}

export const teamCommands = [
  {
    id: 'session.setParent',
    label: 'Set parent…',
    icon: CornerDownRight,
    menu: 'Session',
    action: onSession(
      (session) =>
        openOverlay({
          kind: 'pick',
          title: 'Report to which session?',
          emptyText: 'No other session can be its parent.',
          choices: () => parentChoices(session),
        }),
      (session) => !isArchived(session),
    ),
  },
  {
    id: 'session.unsetParent',
    label: 'Unset parent',
    icon: Unlink,
    menu: 'Session',
    action: onSession(
      ({ id }) => call('session.set', { session: id, parent: null }),
      ({ parentId }) => parentId !== undefined,
    ),
  },
  {
    id: 'group.cap',
    label: 'Limit agents at work…',
    icon: Gauge,
    menu: 'Session',
    notInMenuBar: true,
    action: ({ group }) =>
      group && !isHostGroup(group)
        ? () =>
            openOverlay({
              kind: 'pick',
              title: 'Choose a limit, or type a number…',
              emptyText: 'Type a number below 1000, or 0 for no limit.',
              choices: (query) => capChoices(group, query),
            })
        : undefined,
  },
] as const satisfies Command[];
