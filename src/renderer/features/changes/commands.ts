import { ArrowUp, FileDiff, GitCommitHorizontal, GitCompareArrows, GitPullRequest, Send } from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { focusedSessionId, showSession, useLayout } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';
import type * as Actions from './actions.ts';
import { openPanel, togglePanel } from './panel-layout.ts';

/** Shows the session's changes, where the outcome then appears. */
function inPanel(
  act: (actions: typeof Actions, session: Session) => void,
  applies: (session: Session) => boolean = () => true,
): Command['action'] {
  return ({ sessionId }) => {
    const session = getSession(sessionId);
    if (!session || !applies(session)) return undefined;
    return () => {
      if (session.id !== focusedSessionId(useLayout.getState())) showSession(session.id);
      openPanel();
      attempt(import('./actions.ts').then((actions) => act(actions, session)));
    };
  };
}

export const changeCommands = [
  {
    id: 'changes.toggle',
    label: 'Show or hide changes',
    icon: FileDiff,
    menu: 'View',
    keys: shortcut('E'),
    action: () => togglePanel,
  },
  {
    id: 'changes.review',
    label: 'Review changes',
    icon: FileDiff,
    menu: 'Session',
    action: inPanel(() => {}),
  },
  {
    id: 'changes.send',
    label: 'Send review comments',
    icon: Send,
    menu: 'Session',
    action: inPanel((actions) => actions.sendComments()),
  },
  {
    id: 'changes.commit',
    label: 'Commit…',
    icon: GitCommitHorizontal,
    menu: 'Session',
    action: inPanel((actions) => actions.startCommit()),
  },
  {
    id: 'changes.push',
    label: 'Push',
    icon: ArrowUp,
    menu: 'Session',
    action: inPanel((actions) => actions.push()),
  },
  {
    id: 'changes.pullRequest',
    label: 'Create or open pull request',
    icon: GitPullRequest,
    menu: 'Session',
    action: inPanel((actions, { pullRequest }) => actions.showPullRequest(pullRequest)),
  },
  {
    id: 'changes.rebase',
    label: 'Ask agent to rebase',
    icon: GitCompareArrows,
    menu: 'Session',
    action: inPanel(
      (actions, { conflicts: [first] = [] }) => first && actions.askToRebase(first),
      ({ conflicts }) => !!conflicts,
    ),
  },
] as const satisfies Command[];
