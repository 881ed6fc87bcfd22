import type { Chats } from '../../automation/chat/chats.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named, RequestContext } from './handler.ts';

export function chatHandlers(parts: EngineParts, chats: Chats): Handlers<Named<'chat'>> {
  /** Whoever is paired can approve requests. */
  const byUser =
    <Input, Result>(run: (input: Input) => Result | Promise<Result>) =>
    async (input: Input, { caller }: RequestContext): Promise<Result> => {
      await refuseAgent(parts, caller, 'set up or change a chat');
      return run(input);
    };

  return {
    'chat.list': () => chats.all(),
    'chat.add': byUser((input) => chats.add(input)),
    'chat.pair': byUser(({ name }) => chats.pair(name)),
    'chat.unpair': byUser(({ name, user }) => chats.unpair(name, user)),
    'chat.remove': byUser(({ name }) => chats.remove(name)),
  };
}
