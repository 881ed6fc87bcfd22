import { Activity, ClipboardCopy, Hash, MessageSquarePlus, SlidersHorizontal } from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import type { Command } from '../commands/command.ts';
import { copyText } from '../overlays/copy.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt, explain } from '../overlays/toast-store.ts';
import { isArchived } from '../workspace/store.ts';
import { onSession } from './commands.ts';

async function copyReply({ id, title }: Session): Promise<void> {
  const { text } = await call('session.lastReply', { session: id });
  if (text.trim()) await copyText(text, `Copied the last reply of “${title}”`);
  else explain(`“${title}” has not replied yet.`);
}

function startAfresh({ id, title }: Session): void {
  openOverlay({
    kind: 'confirm',
    title: 'Begin a new conversation?',
    text: `“${title}” starts again with none of its history, and a turn that is under way ends. The old conversation stays in History.`,
    action: 'Restart',
    variant: 'primary',
    onConfirm: () => attempt(call('session.restart', { session: id, fresh: true })),
  });
}

/** Reading and changing what one session is. */
export const detailCommands = [
  {
    id: 'session.edit',
    label: 'Session settings and notes…',
    short: 'Settings and notes…',
    icon: SlidersHorizontal,
    menu: 'Session',
    action: onSession((session) => openOverlay({ kind: 'edit-session', session })),
  },
  {
    id: 'session.afresh',
    label: 'Restart with a new conversation…',
    icon: MessageSquarePlus,
    menu: 'Session',
    action: onSession(startAfresh, (session) => !!session.conversationId && !isArchived(session)),
  },
  {
    id: 'session.copyReply',
    label: 'Copy last reply',
    icon: ClipboardCopy,
    menu: 'Session',
    action: onSession(copyReply, ({ preview }) => !!preview),
  },
  {
    id: 'session.copyId',
    label: 'Copy session id',
    icon: Hash,
    menu: 'Session',
    notInMenuBar: true,
    action: onSession(({ id }) => copyText(id, `Copied ${id}`)),
  },
  {
    id: 'session.explain',
    label: 'Explain its state',
    icon: Activity,
    menu: 'Session',
    notInMenuBar: true,
    action: onSession(
      ({ id }) => openOverlay({ kind: 'explain', sessionId: id }),
      ({ host }) => !host,
    ),
  },
] as const satisfies Command[];
