import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { oneLine } from '../agents/text.ts';
import { errorCode } from '../system/files.ts';
import { hiddenFault } from '../system/text-faults.ts';

export const SHARE_VERSION = '1.0';
export const MAX_SHARE_BYTES: number = 200 * 1024 * 1024;
const MAX_DEPTH = 100;
/** Each costs memory once parsed, and a file of nothing but `[],` holds 70 million. */
const MAX_CONTAINERS = 5_000_000;

const [QUOTE, BACKSLASH] = [0x22, 0x5c];
const isOpening = (byte: number): boolean => byte === 0x5b || byte === 0x7b;
const isClosing = (byte: number): boolean => byte === 0x5d || byte === 0x7d;

const note = z.string().catch('');
const shareSchema = z.object(
  {
    version: z.coerce.string().regex(/^1(\.\d+)?$/, `must be ${SHARE_VERSION}`),
    exported_at: note,
    exported_by: note,
    session: z.object({ id: note, title: note, original_project: note }, 'must describe a session'),
    messages: z.array(z.unknown(), 'must be a list'),
  },
  'must be an object',
);

export type ShareFile = z.output<typeof shareSchema>;

/** The limit that JSON passes, found before anything is built from it. */
function passedLimit(bytes: Uint8Array): string | undefined {
  let [depth, containers, inString] = [0, 0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (isClosing(byte)) depth--;
    else if (isOpening(byte)) {
      if (++depth > MAX_DEPTH) return `nests more than ${MAX_DEPTH} deep`;
      if (++containers > MAX_CONTAINERS) return 'holds more than 5 million objects and lists';
    }
  }
  return undefined;
}

export function refuseShare(path: string, cause: string): MusterError {
  return new MusterError('INVALID_INPUT', `${path} ${cause}.`);
}

function syntaxFault(text: string, error: unknown): string {
  if (!text.trim()) return 'is empty. Ask for it again';
  if (text.startsWith('# ')) return 'is a Markdown export, which cannot be imported. Ask for a share file';
  if (text.startsWith('{') && !text.trimEnd().endsWith('}')) return 'is cut short. Ask for it again';
  const cause = hiddenFault(text.slice(0, 3)) ?? oneLine(messageOf(error).replace(/ is not valid JSON$/, ''));
  return `is not valid JSON (${cause})`;
}

function parse(path: string, bytes: Buffer): unknown {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw refuseShare(path, 'is not UTF-8 text. Save it as UTF-8, or ask for the file as it was exported');
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refuseShare(path, syntaxFault(text, error));
  }
}

export async function readShareFile(path: string): Promise<ShareFile> {
  const unreadable = (error: unknown): never => {
    const isMissing = errorCode(error) === 'ENOENT';
    throw refuseShare(path, isMissing ? 'does not exist' : `cannot be read (${messageOf(error)})`);
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw refuseShare(path, 'is not a file. Choose the share file itself');
  if (stats.size > MAX_SHARE_BYTES)
    throw refuseShare(path, 'is larger than the 200 MB that a share file may be');
  const bytes = await readFile(path).catch(unreadable);
  const limit = passedLimit(bytes);
  if (limit) throw refuseShare(path, `${limit}, which no share file does`);

  const { data, error } = shareSchema.safeParse(parse(path, bytes));
  if (data) return data;
  const [issue] = error.issues;
  const field = issue?.path.length ? `its "${issue.path.join('.')}"` : 'it';
  throw refuseShare(path, `is not a share file that Muster can read: ${field} ${issue?.message}`);
}
