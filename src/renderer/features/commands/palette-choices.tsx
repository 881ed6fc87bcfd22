import { Folder, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { needsUser, type Session } from '../../../shared/session.ts';
import type { KnownBranch } from '../../../shared/worktree.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { showSession } from '../layout/store.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { openOverlay } from '../overlays/store.ts';
import { optionsFor } from '../questions/commands.ts';
import { searchableOf } from '../sessions/searchable.ts';
import { SessionLine } from '../sessions/session-line.tsx';
import { sessionsOf } from '../sessions/several.ts';
import { byRelevance } from '../sessions/states.ts';
import { revealGroup } from '../sidebar/reveal.ts';
import { groupKey, groupTrail, sessionKey, shownGroups } from '../sidebar/rows.ts';
import { getSession, isArchived, shortPath, useWorkspace } from '../workspace/store.ts';
import { Shortcut } from './command-button.tsx';
import type { Target } from './command.ts';
import { type CommandId, COMMANDS } from './table.ts';

export const NEEDS_YOU = 'Needs you';

function Line({ icon, name, note }: { icon: ReactNode; name: string; note?: string }): ReactNode {
  return (
    <>
      <span className="w-3.5 shrink-0 text-center text-xs text-faint tabular-nums">{icon}</span>
      <span className="truncate">{name}</span>
      {note && <span className="min-w-0 flex-1 truncate text-sm text-faint">{note}</span>}
    </>
  );
}

/** The commands that apply. `urgent` are the answers to the target's question, and what acts on a selection. */
export function commandChoices(target: Target): { urgent: Choice[]; others: Choice[] } {
  const scope = useKeyboard.getState().area === 'sidebar' ? 'sidebar' : 'window';
  const selection = `${target.sessionIds?.length} selected`;
  const answers = optionsFor(target).map(({ label, pick }, index) => ({
    key: `option:${index}`,
    section: target.question?.summary ?? '',
    name: `Answer: ${label}`,
    content: <Line icon={index + 1} name={`Answer: ${label}`} />,
    pick,
  }));
  const commands = COMMANDS.filter(
    (command) => !command.unlisted && command.id !== 'app.palette' && command.action(target),
  ).map(({ id, label, short = label, icon: Icon, action }) => {
    const isOnSelection = !!target.sessionIds && !action({ ...target, sessionIds: undefined });
    return {
      key: `command:${id}`,
      section: isOnSelection ? selection : 'Commands',
      name: isOnSelection ? short : label,
      keywords: `${label} ${short} ${id}`,
      content: (
        <>
          <Line
            icon={Icon && <Icon />}
            {...(isOnSelection ? { name: short, note: selection } : { name: label })}
          />
          <Shortcut id={id as CommandId} scope={scope} />
        </>
      ),
      pick: () => action(target)?.(),
    };
  });
  return {
    urgent: [...answers, ...commands.filter(({ section }) => section === selection)],
    others: commands.filter(({ section }) => section !== selection),
  };
}

export function sessionChoices(open: (sessionId: string) => void): Choice[] {
  return byRelevance(useWorkspace.getState().sessions).map((session) => ({
    key: sessionKey(session.id),
    section: needsUser(session) ? NEEDS_YOU : 'Sessions',
    ...searchableOf(session),
    content: <SessionLine session={session} withGroup />,
    pick: () => getSession(session.id) && open(session.id),
  }));
}

export function groupChoices(): Choice[] {
  return shownGroups(useWorkspace.getState()).map(({ path }) => ({
    key: groupKey(path),
    section: 'Groups',
    name: groupTrail(path),
    keywords: path,
    content: <Line icon={<Folder />} name={groupTrail(path)} note="Group" />,
    pick: () => revealGroup(path),
  }));
}

const sessionOn = ({ sessionIds }: KnownBranch): Session | undefined =>
  byRelevance(sessionsOf({ sessionIds })).find((session) => !isArchived(session));

function goToBranch(branch: KnownBranch): void {
  const { repo, name, checkout } = branch;
  const session = sessionOn(branch);
  if (session) return showSession(session.id);
  const { sessions } = useWorkspace.getState();
  openOverlay({
    kind: 'new-session',
    group: sessions.findLast(({ path, worktree }) => (worktree?.repo ?? path) === repo)?.group,
    given: { path: shortPath(checkout ?? repo), inWorktree: !checkout, branch: checkout ? '' : name },
  });
}

/** A branch opens the session that is on it, or else starts one there. */
export function branchChoices(branches: KnownBranch[]): Choice[] {
  return branches.map((branch) => {
    const { repo, name } = branch;
    const session = sessionOn(branch);
    const project = repo.slice(repo.lastIndexOf('/') + 1);
    const note = `${project} · ${session ? `Open ${session.title}` : 'Start a session'}`;
    return {
      key: `branch:${repo}:${name}`,
      section: 'Branches',
      name,
      keywords: project,
      content: <Line icon={<GitBranch />} name={name} note={note} />,
      pick: () => goToBranch(branch),
    };
  });
}
