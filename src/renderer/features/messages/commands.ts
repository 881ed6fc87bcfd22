import { Mails, Megaphone, SendHorizontal } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { onSession } from '../sessions/commands.ts';
import { onSessions } from '../sessions/several.ts';
import { isLive } from '../sessions/states.ts';

export const messageCommands = [
  {
    id: 'message.send',
    label: 'Send message…',
    icon: SendHorizontal,
    menu: 'Session',
    action: (target) =>
      onSessions((sessions) => {
        const ids = sessions.map(({ id }) => id);
        openOverlay({
          kind: 'message',
          to: target.sessionIds ? { sessions: ids } : { session: sessions[0].id },
        });
      }, isLive)(target),
  },
  {
    id: 'message.queue',
    label: 'Show queued messages',
    short: 'Queued messages…',
    icon: Mails,
    menu: 'Session',
    action: onSession(
      ({ id }) => openOverlay({ kind: 'queue', sessionId: id }),
      ({ queuedMessages }) => queuedMessages > 0,
    ),
  },
  {
    id: 'message.broadcast',
    label: 'Send message to group…',
    short: 'Send message to all…',
    icon: Megaphone,
    menu: 'Session',
    notInMenuBar: true,
    action: ({ group }) => (group ? () => openOverlay({ kind: 'message', to: { group } }) : undefined),
  },
] as const satisfies Command[];
