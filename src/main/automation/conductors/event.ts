import { hash } from 'node:crypto';
import type { AutomationRef } from '../../../shared/automation.ts';
import type { Conductor } from '../../../shared/conductor.ts';
import { withoutControls, withoutMentions } from '../../../shared/message.ts';
import { oneLine } from '../../agents/text.ts';
import type { NewMessage } from '../../messaging/message-store.ts';

export interface ConductorEvent {
  /** The same for a repeat. */
  id: string;
  /** The message begins `[Muster ORIGIN]`, so that it is never a command. */
  origin: string;
  text: string;
  /** The reply of its turn is kept, for `messages.reply`. */
  keepsReply?: boolean;
}

export const refOf = ({ name }: Pick<Conductor, 'name'>): AutomationRef => ({ kind: 'conductor', id: name });

export function eventFor(
  { sessionId }: Pick<Conductor, 'sessionId'>,
  { id, origin, text, keepsReply }: ConductorEvent,
): NewMessage {
  const marked = `[Muster ${oneLine(origin).replace(/[[\]]/g, '')}] ${withoutControls(text).trim()}`;
  return {
    id: `e-${hash('sha256', `${sessionId} ${id}`).slice(0, 20)}`,
    sessionId,
    kind: 'event',
    text: withoutMentions(marked),
    hops: 0,
    keepsReply,
  };
}
