import { hash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { errorCode } from '../../system/files.ts';
import { readRecords } from './json-lines.ts';
import type { Transcript } from './transcript.ts';

export interface Opened {
  id: string;
  cwd: string;
  startedAt: number;
  transcript: Transcript;
  /** For a sub-agent: the user's conversation that it worked for. */
  parentId?: string;
}

/** A transcript as it is stored now, found without reading it. For the indexer: it blocks the thread. */
export interface Stored {
  /** Its path, with `#ID` where several share a file. */
  source: string;
  /** Changes whenever the transcript does. */
  version: string;
  updatedAt: number;
  /** Roughly, to show progress by. */
  bytes: number;
  /** Undefined if it is no transcript, or not yet. */
  open(): Promise<Opened | undefined>;
  /** Stands for what is written so far. */
  seal(): Promise<string>;
  /** Whether it has only grown since it was sealed, so that a cursor from then still holds. */
  continues(seal: string): Promise<boolean>;
}

export type OpenFile = (record: unknown, path: string) => Opened | undefined | Promise<Opened | undefined>;

const SEALED_BYTES = 4096;
/** The first prompt may hold images, and so come in a batch of its own. */
const OPENING_BATCHES = 4;

/** What went away meanwhile, or is not a folder, holds nothing. Any other failure would hide conversations. */
function unlessGone<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Unlike `glob`, this reports a folder that it may not read, and is quick enough to run before each search. */
function filesAt(path: string, [pattern, ...rest]: RegExp[]): string[] {
  if (!pattern) return [path];
  return (unlessGone(() => readdirSync(path, { withFileTypes: true })) ?? [])
    .filter((entry) => pattern.test(entry.name) && !(rest.length > 0 && entry.isFile()))
    .flatMap(({ name }) => filesAt(`${path}/${name}`, rest));
}

/** Its first and last bytes up to `size`. A rewrite that changes the length of anything moves the last. */
function digest(path: string, size: number): string {
  const length = Math.min(size, SEALED_BYTES);
  const ends = Buffer.alloc(2 * length);
  const file = openSync(path, 'r');
  try {
    readSync(file, ends, 0, length, 0);
    readSync(file, ends, length, length, size - length);
  } finally {
    closeSync(file);
  }
  return hash('sha1', ends);
}

function storedFile(path: string, { ino, size, ctimeMs, mtimeMs }: Stats, open: OpenFile): Stored {
  return {
    source: path,
    version: `${ino} ${size} ${ctimeMs}`,
    updatedAt: Math.round(mtimeMs),
    bytes: size,
    async open() {
      for (let offset = 0, batch = 0; batch < OPENING_BATCHES && offset < size; batch++) {
        const read = await readRecords(path, offset);
        for (const record of read.records) {
          const opened = await open(record, path);
          if (opened) return opened;
        }
        offset = read.offset;
      }
      return undefined;
    },
    seal: async () => JSON.stringify({ ino, size, ctimeMs, digest: digest(path, size) }),
    async continues(seal) {
      const then = JSON.parse(seal) as { ino: number; size: number; ctimeMs: number; digest: string };
      const couldBe = size > then.size || (size === then.size && ctimeMs === then.ctimeMs);
      return ino === then.ino && couldBe && digest(path, then.size) === then.digest;
    },
  };
}

/** The files below `root` that fit a pattern, in which `*` stands for a part of a name. `open` is tried on each record. */
export function storedFiles(root: string, patterns: string[], open: OpenFile): Stored[] {
  const compile = (name: string): RegExp =>
    new RegExp(`^${name.replaceAll('.', '\\.').replaceAll('*', '.*')}$`, 's');
  return patterns
    .flatMap((pattern) => filesAt(root, pattern.split('/').map(compile)))
    .flatMap((path) => {
      const stats = unlessGone(() => statSync(path));
      return stats?.isFile() ? storedFile(path, stats, open) : [];
    });
}
