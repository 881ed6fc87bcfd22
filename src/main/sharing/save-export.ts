import { mkdir, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { EXTENSIONS, type ExportResult } from '../../shared/sharing.ts';
import { slugOf } from '../../shared/worktree.ts';
import { errorCode, expandHome } from '../system/files.ts';
import { replaceFile } from '../system/replace-file.ts';
import { compose, type ComposeRequest } from './compose.ts';
import { MAX_SHARE_BYTES } from './share-file.ts';

export interface ExportJob extends ComposeRequest {
  output: string | null | undefined;
  overwrite: boolean;
  dryRun: boolean;
}

/** False if there is such a file already. */
async function create(path: string, text: string): Promise<boolean> {
  await mkdir(dirname(path), { recursive: true });
  return writeFile(path, text, { flag: 'wx', mode: 0o600 }).then(
    () => true,
    (error: unknown) => (errorCode(error) === 'EEXIST' ? false : Promise.reject(error)),
  );
}

async function save({ output, overwrite }: ExportJob, name: string, text: string): Promise<string> {
  const target = output ? resolve(expandHome(output)) : join(homedir(), 'session-shares');
  const existing = await stat(target).catch(() => undefined);
  if (!output || output.endsWith('/') || existing?.isDirectory()) {
    for (let number = 1; ; number++) {
      const path = join(target, number > 1 ? name.replace('.', `-${number}.`) : name);
      if (await create(path, text)) return path;
    }
  }
  if (existing && !existing.isFile()) throw new Error(`${target} is not a file`);
  if (overwrite && existing) replaceFile(target, text, { mode: 0o600 });
  else if (!(await create(target, text)))
    throw new MusterError(
      'ALREADY_EXISTS',
      `${target} already exists. Choose another name, or pass --force.`,
    );
  return target;
}

export async function saveExport(job: ExportJob): Promise<ExportResult> {
  const { text, title, prompts, masked } = await compose(job);
  if (prompts === 0)
    throw new MusterError(
      'INVALID_OPERATION',
      `Nothing has been said in "${job.title}" yet. Export it after its first reply.`,
    );
  const stem = ['session', new Date().toLocaleDateString('sv'), slugOf(title)].filter(Boolean).join('-');
  const name = `${stem}.${EXTENSIONS[job.format]}`;
  const result = { format: job.format, name, bytes: Buffer.byteLength(text), prompts, masked };
  if (job.format === 'json' && result.bytes > MAX_SHARE_BYTES) {
    throw new MusterError(
      'LIMIT_REACHED',
      `"${job.title}" makes more than the 200 MB that a share file may be. Export it as Markdown.`,
    );
  }
  if (job.dryRun) return result;
  if (job.output === null) return { ...result, text };
  const path = await save(job, name, text).catch((error: unknown) => {
    if (error instanceof MusterError) throw error;
    throw new MusterError(
      'STORAGE_FAILED',
      `Could not write the export (${messageOf(error)}). Choose another place.`,
    );
  });
  return { ...result, path };
}
