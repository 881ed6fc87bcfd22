import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { KnownBranch } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { activeTab, placeSession } from '../layout/operations.ts';
import { focusedSessionId, navigate, showSession, useLayout } from '../layout/store.ts';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { usePage } from '../pages/store.ts';
import { sessionKey } from '../sidebar/rows.ts';
import { KeyHint } from './key-cap.tsx';
import {
  branchChoices,
  commandChoices,
  groupChoices,
  NEEDS_YOU,
  sessionChoices,
} from './palette-choices.tsx';
import { noteRecent, useRecent } from './recent.ts';
import { currentTarget } from './run.ts';
import { commandById } from './table.ts';

/** Before anything is typed, this many of a kind leave room for the commands. */
const AT_FIRST = { recent: 4, needsYou: 3, sessions: 6 };
const PREFIXES = { '>': 'commands', '@': 'sessions', '#': 'groups', ':': 'branches' } as const;
const PREFIX = /^[>@#:]/;
/** The commands that are listed first before anything is typed. */
const EVERYDAY = /^command:(session\.(approve|deny|answer|new|next)$|page\.|app\.settings$)/;

/** Shown until git has answered again. */
let lastBranches: KnownBranch[] = [];

function useBranches(isWanted: boolean): KnownBranch[] {
  const [branches, setBranches] = useState(lastBranches);
  useEffect(() => {
    if (!isWanted) return;
    // Without git there are no branches to offer, and the rest still works.
    call('worktree.branches', {}).then(
      (found) =>
        JSON.stringify(found) !== JSON.stringify(lastBranches) && setBranches((lastBranches = found)),
      () => {},
    );
  }, [isWanted]);
  return branches;
}

function showHere(sessionId: string): void {
  navigate((layout) => placeSession(layout, sessionId, activeTab(layout).focusedPaneId, 'centre'));
}

/** Those of the choices that were used lately, the latest first. The session in view is no place to go to. */
function recentOf(choices: Choice[]): Choice[] {
  const inView = usePage.getState().page ? '' : sessionKey(focusedSessionId(useLayout.getState()) ?? '');
  const keys = useRecent.getState().keys.filter((key) => key !== inView);
  return choices
    .filter(({ key }) => keys.includes(key))
    .sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
}

const recentFirst = (choices: Choice[]): Choice[] => [...new Set([...recentOf(choices), ...choices])];

function gather(sessionsOnly: boolean | undefined) {
  const { urgent, others } = commandChoices(currentTarget());
  return {
    urgent,
    others,
    sessions: sessionChoices(sessionsOnly ? showHere : showSession),
    groups: groupChoices(),
  };
}

/** What is listed for an empty query, for a prefix, and for any other text. */
function arrange({ urgent, others, sessions, groups }: ReturnType<typeof gather>, branches: Choice[]) {
  const rest = [...sessions, ...others, ...groups, ...branches];
  const needsYou = sessions.filter(({ section }) => section === NEEDS_YOU).slice(0, AT_FIRST.needsYou);
  const recent = recentOf(rest).slice(0, AT_FIRST.recent);
  const top = new Set([...recent, ...needsYou]);
  const more = sessions.filter((choice) => !top.has(choice) && choice.section !== NEEDS_YOU);
  const commands = others.filter((choice) => !top.has(choice));
  const first = [
    ...urgent,
    ...recent.map((choice) => ({ ...choice, section: 'Recent' })),
    ...needsYou.filter((choice) => !recent.includes(choice)),
    ...more.slice(0, Math.max(AT_FIRST.sessions - top.size, 0)),
    ...commands.filter(({ key }) => EVERYDAY.test(key)),
    ...commands.filter(({ key }) => !EVERYDAY.test(key)),
  ];
  return {
    first,
    all: [...urgent, ...recentFirst(rest)],
    commands: [...urgent, ...others],
    sessions,
    groups,
    branches,
  };
}

function emptyText(query: string): string {
  return query.startsWith('>')
    ? 'No such command applies here. Most act on the session in focus.'
    : 'Nothing matches. Try part of a title, group, agent, branch or folder.';
}

function Legend(): ReactNode {
  return (
    <p className="flex shrink-0 gap-4 border-t px-4 py-2 text-xs text-faint">
      {Object.entries(PREFIXES).map(([prefix, kind]) => (
        <KeyHint key={prefix} keys={prefix}>
          <span className="capitalize">{kind}</span>
        </KeyHint>
      ))}
      <span className="ml-auto">
        <KeyHint keys="Shift+Enter">Open a session beside</KeyHint>
      </span>
    </p>
  );
}

export function Palette({ sessionsOnly }: OverlayProps<'palette'>): ReactNode {
  // Fixed when it opens, so that rows do not move under the user while agents work.
  const [gathered] = useState(() => gather(sessionsOnly));
  const branches = useBranches(!sessionsOnly);
  const lists = useMemo(() => arrange(gathered, branchChoices(branches)), [gathered, branches]);
  const title = sessionsOnly ? 'Show a session in this pane…' : 'Search or run…';

  function choices(query: string): Choice[] {
    if (sessionsOnly) return lists.sessions;
    if (!PREFIX.test(query)) return query.trim() ? lists.all : lists.first;
    const kind = lists[PREFIXES[query.charAt(0) as keyof typeof PREFIXES]];
    return query.length > 1 ? recentFirst(kind) : kind;
  }

  function pick(choice: Choice, withShift: boolean): void {
    closeOverlay();
    if (!choice.key.startsWith('option:')) noteRecent(choice.key);
    const sessionId = choice.key.slice(sessionKey('').length);
    const beside = withShift && commandById('session.openRight').action({ sessionId });
    if (beside) beside();
    else choice.pick();
  }

  return (
    <Dialog bare title={title} className="w-160" onClose={closeOverlay}>
      <PickList
        placeholder={title}
        emptyText={emptyText}
        choices={choices}
        prefix={sessionsOnly ? undefined : PREFIX}
        onPick={pick}
      />
      {!sessionsOnly && <Legend />}
    </Dialog>
  );
}
