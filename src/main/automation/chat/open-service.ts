import type { ChatServiceName } from '../../../shared/chat.ts';
import type { Access, ChatService } from './service.ts';

/** The most that one post can hold, in UTF-16 units. */
export const MAX_TEXT: Record<ChatServiceName, number> = { telegram: 4096, slack: 3000 };

/** Each library is loaded only once a chat needs it. */
export async function openService(name: ChatServiceName, access: Access): Promise<ChatService> {
  const { open } = await (name === 'telegram' ? import('./telegram.ts') : import('./slack.ts'));
  return open(access);
}
