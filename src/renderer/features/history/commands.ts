import { GitFork, History, Play, ScrollText } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage, togglePage, usePage } from '../pages/store.ts';
import { onSession } from '../sessions/commands.ts';
import { currentConversation, setReading, useHistory } from './store.ts';

function onConversation(fork: boolean): Command['action'] {
  return () => {
    const conversation =
      usePage.getState().page?.name === 'history' && currentConversation(useHistory.getState());
    if (!conversation) return undefined;
    return () => attempt(import('./go-on.ts').then(({ goOn }) => goOn(conversation, fork)));
  };
}

export const historyCommands = [
  {
    id: 'page.history',
    label: 'Search history',
    icon: History,
    menu: 'View',
    keys: { mac: 'Cmd+Y', other: 'Ctrl+Shift+H' },
    action: () => () => {
      const isReading = usePage.getState().page?.name === 'history' && useHistory.getState().reading;
      setReading(undefined);
      if (!isReading) togglePage({ name: 'history' });
    },
  },
  {
    id: 'session.conversation',
    label: 'View conversation',
    icon: ScrollText,
    menu: 'Session',
    action: onSession(
      ({ id }) => {
        setReading({ sessionId: id });
        openPage({ name: 'history' });
      },
      ({ conversationId, canFork, host }) => !host && (canFork || !!conversationId),
    ),
  },
  {
    id: 'history.resume',
    label: 'Resume this conversation',
    icon: Play,
    menu: 'Session',
    notInMenuBar: true,
    action: onConversation(false),
  },
  {
    id: 'history.fork',
    label: 'Fork this conversation',
    icon: GitFork,
    menu: 'Session',
    notInMenuBar: true,
    action: onConversation(true),
  },
] as const satisfies Command[];
