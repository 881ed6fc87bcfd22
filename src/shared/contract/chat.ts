import { z } from 'zod';
import { type Chat, CHAT_SERVICES, type Pairing } from '../chat.ts';
import { line, nothing, title } from './fields.ts';
import { returns } from './operation.ts';

// No message here repeats what was given: it may be a token in the wrong place.

const name = z
  .string()
  .regex(/^(?!x(ox.|app)-)[a-z\d][\w-]{0,39}$/i, 'must be at most 40 letters, digits, "-" and "_"');

function isPrivateEnough(address: string): boolean {
  const url = URL.parse(address);
  if (!url || url.username || url.password || url.search || url.hash) return false;
  return (
    url.protocol === 'https:' ||
    (url.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname))
  );
}

export const chatOperations = {
  'chat.list': returns<Chat[]>()(nothing),
  /** Checks the tokens with the service. For a chat that has this bot already, it replaces them and keeps its users. */
  'chat.add': returns<Pairing>()(
    z.object({
      service: z.enum(CHAT_SERVICES, 'must be telegram or slack'),
      /** By default the service's. */
      name: name.optional(),
      /** Absent for the inbox. */
      conductor: title.optional(),
      /** Telegram's one, or Slack's two in either order, with white space between them. */
      tokens: z.string().max(2000, 'must be at most 2000 characters'),
      api: line(500)
        .refine(isPrivateEnough, 'must be an https address, or an http one on this machine')
        .optional(),
    }),
  ),
  /** A new code, which replaces any earlier one. */
  'chat.pair': returns<Pairing>()(z.object({ name })),
  /** `user` is an id or a name. */
  'chat.unpair': returns<Chat>()(z.object({ name, user: title })),
  /** Deletes its tokens, and whatever it has not yet sent. */
  'chat.remove': returns<Chat>()(z.object({ name })),
};
