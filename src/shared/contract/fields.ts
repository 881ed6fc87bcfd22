import { z } from 'zod';
import { MAX_MESSAGE_BYTES, withoutControls } from '../message.ts';

// The inputs that several operations take.

const MAX_TIMEOUT_MS = 24 * 60 * 60_000;

export const nothing = z.object({});
export const text = z.string().refine((value) => !value.includes('\0'), 'must not contain a NUL character');
export const line = (limit: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(limit, `must be at most ${limit} characters`)
    .regex(/^\P{Cc}*$/u, 'must be one line, without control characters');
export const title = line(200).min(1, 'must not be empty');
export const folder = text.max(4096).regex(/^[/~]/, 'must be an absolute path');
/** An exact id, an exact title, an id prefix of 6 or more characters, or a project path. */
export const session = text.min(1, 'must name a session');
/** A group's path. Where it names a session's group, '' and 'root' mean the default one. */
export const group = line(1000);
export const variables = z.record(z.string().regex(/^[^=\0]+$/, 'is not a valid variable name'), text);
/** The environment of the command that starts a session. It is laid over the login shell's, and never stored. */
export const callerEnv = variables.optional();
export const timeoutMs = z.int().positive().max(MAX_TIMEOUT_MS, 'must be at most 24 hours');

/** Text for an agent, without the control characters that could end a paste or press keys. */
export const messageText = z
  .string()
  .refine(
    (value) => new TextEncoder().encode(value).length <= MAX_MESSAGE_BYTES,
    'must be at most 1 MB; put longer text in a file and name the file',
  )
  .transform(withoutControls)
  .refine((value) => value.trim() !== '', 'must not be empty');
export const draftText = z.string().max(MAX_MESSAGE_BYTES, 'must be at most 1 MB');
export const conversationId = z.string().regex(/^\w[\w-]{0,127}$/, 'is not a conversation id');
export const channels = z
  .array(
    z.string().regex(/^(plugin:[\w.-]+@|server:)[\w.-]+$/, 'must be plugin:NAME@MARKETPLACE or server:NAME'),
  )
  .max(20);
export const color = z
  .string()
  .regex(/^(#[\da-f]{6}|1?\d?\d|2[0-4]\d|25[0-5])$/i, 'must be #RRGGBB, or a terminal colour from 0 to 255');
