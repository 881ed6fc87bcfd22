import { z } from 'zod';
import { FINDING_KINDS, MAX_ISSUE_BODY } from '../../../shared/improve.ts';
import { oneLine } from '../../agents/text.ts';
import { parseJson } from '../../system/files.ts';

const MAX_REPLY_LENGTH = 200_000;

/** The session replied, but not as it was asked to. */
export class BadReply extends Error {}

const line = (length: number) =>
  z
    .string()
    .transform((text) => oneLine(text, length))
    .pipe(z.string().min(1));

const claim = z.object({
  kind: z.enum(FINDING_KINDS),
  title: line(120),
  detail: line(1000),
  same_as: z.string().optional().catch(undefined),
  sources: z.array(z.object({ line: z.coerce.number(), quote: z.string() }).nullable().catch(null)).max(50),
});

export type Claim = z.infer<typeof claim>;

/** One malformed finding does not spoil the others. */
export const analysisReply = z.object({ findings: z.array(claim.nullable().catch(null)).max(100) });
export const sanitiserReply = z.object({
  title: line(200),
  body: z.string().trim().min(1).max(MAX_ISSUE_BODY),
});
export const auditReply = z.object({
  verdict: z.enum(['safe', 'unsafe']),
  concerns: z.array(line(500)).max(50).default([]),
});

/** The JSON in a reply: its last code block, or else all between its outermost braces. */
export function readReply<Value>(reply: string, schema: z.ZodType<Value>): Value {
  if (reply.length > MAX_REPLY_LENGTH) throw new BadReply('The reply is far too long.');
  const lastBlock = reply.split(/^ *```\w* *\r?$/m).at(-2) ?? '';
  const json = [lastBlock, reply]
    .map((text) => parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)))
    .find((value) => value !== undefined);
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new BadReply(`The reply is not the JSON that was asked for: ${oneLine(reply, 120)}`);
}
