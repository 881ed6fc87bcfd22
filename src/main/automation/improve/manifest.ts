import { hash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { MusterError } from '../../../shared/errors.ts';
import { FINDING_KINDS } from '../../../shared/improve.ts';
import { ensurePrivateFolder, parseJson, readTextFile } from '../../system/files.ts';
import { replaceFile } from '../../system/replace-file.ts';

/** A piece of work that goes step by step, each with at most one session. */
const jobSchema = z.object({
  id: z.string(),
  state: z.enum(['active', 'paused', 'done', 'stopped']),
  /** Rises with each attempt that ends. With `id` it names the session, so that a new engine finds the same one. */
  attempt: z.int(),
  /** In a row. */
  failures: z.int(),
  problem: z.string().optional(),
  notBefore: z.number(),
  /** The request that began it, so that a retry does not begin it again. */
  requestId: z.string().optional(),
});

const draftSchema = jobSchema.extend({
  finding: z.string(),
  stage: z.enum(['scanning', 'sanitising', 'auditing', 'refused', 'ready', 'filing', 'filed']),
  title: z.string(),
  body: z.string(),
  masked: z.array(z.object({ kind: z.string(), count: z.int() })),
  concerns: z.array(z.string()),
  url: z.string().optional(),
});

const partSchema = z.object({
  /** From 1. */
  number: z.int(),
  tool: z.string(),
  conversationId: z.string(),
  state: z.enum(['waiting', 'done', 'failed']),
});

const findingSchema = z.object({
  id: z.string(),
  kind: z.enum(FINDING_KINDS),
  title: z.string(),
  detail: z.string(),
  count: z.int(),
  sources: z.array(
    partSchema
      .pick({ tool: true, conversationId: true })
      .extend({ part: z.int(), line: z.int(), time: z.string(), quote: z.string() }),
  ),
});

const manifestSchema = z.object({
  conductor: z.string(),
  settings: z.object({ agent: z.string().optional(), model: z.string().optional(), paceMs: z.number() }),
  run: jobSchema.extend({ isDistilled: z.boolean(), partsLeft: z.int() }),
  /** When each conversation had last changed, as of its distilling. */
  distilled: z.record(z.string(), z.number()),
  parts: z.array(partSchema),
  findings: z.array(findingSchema),
  rejected: z.int(),
  drafts: z.array(draftSchema),
  repository: z.string().optional(),
});

export type Job = z.infer<typeof jobSchema>;
export type DraftJob = z.infer<typeof draftSchema>;
export type Part = z.infer<typeof partSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

const FILE = 'manifest.json';

export function newJob(requestId: string | undefined): Job {
  return { id: randomUUID(), state: 'active', attempt: 0, failures: 0, notBefore: 0, requestId };
}

export function partPath(folder: string, number: number, extension = 'txt'): string {
  return join(folder, `part-${number}.${extension}`);
}

export function checksumOf({ title, body }: DraftJob): string {
  return hash('sha256', JSON.stringify([title, body])).slice(0, 16);
}

export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, FILE);
  const text = readTextFile(path);
  if (text === undefined) return undefined;
  const manifest = manifestSchema.safeParse(parseJson(text)).data;
  if (manifest) return manifest;
  throw new MusterError(
    'STORAGE_FAILED',
    `${path} is damaged. Put a copy back, or delete it to analyse everything anew.`,
  );
}

export function writeManifest(folder: string, manifest: Manifest): void {
  ensurePrivateFolder(folder);
  replaceFile(join(folder, FILE), `${JSON.stringify(manifest, null, 2)}\n`, { mode: 0o600 });
}

/** A masked copy of CAPABILITIES.md, for the analysts. */
export function knownPath(folder: string): string {
  return join(folder, 'capabilities.txt');
}
