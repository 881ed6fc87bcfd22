import type { Chats } from '../../automation/chat/chats.ts';
import { type EngineParts, type Handlers, type Named, userOnly } from './handler.ts';

export function chatHandlers(parts: EngineParts, chats: Chats): Handlers<Named<'chat'>> {
  /** Whoever is paired can approve requests. */
  const byUser = userOnly(parts, 'set up or change a chat');

  return {
    'chat.list': () => chats.all(),
    'chat.add': byUser((input) => chats.add(input)),
    'chat.pair': byUser(({ name }) => chats.pair(name)),
    'chat.unpair': byUser(({ name, user }) => chats.unpair(name, user)),
    'chat.remove': byUser(({ name }) => chats.remove(name)),
  };
}
