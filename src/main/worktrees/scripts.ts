import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onlyStreams } from '../../client/descriptors.ts';
import { AdvisedError, messageOf, MusterError } from '../../shared/errors.ts';
import { consentMessage, type RepoScript } from '../../shared/worktree.ts';
import type { Repository } from '../git/repository.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import { installFile } from '../system/files.ts';
import { refusal, type Parts } from './context.ts';
import { pendingSetupOf, worktreeVariables } from './launch.ts';

const NAMES = {
  setup: ['.muster/worktree-setup.sh', '.agent-deck/worktree-setup.sh'],
  teardown: ['.muster/worktree-teardown.sh', '.agent-deck/worktree-destruction.sh'],
};
const MAX_SCRIPT_BYTES = 256 * 1024;
const MAX_OUTPUT_CHARS = 20_000;

/** A repository, and the checkout that its scripts and included files are taken from. */
export type Origin = Pick<WorktreeRecord, 'repo' | 'source'>;

/** The main checkout, so that what an agent writes in its worktree is never run. A bare repository has none. */
export function originOf({ root, commonDir, checkout }: Repository): Origin {
  return { repo: root, source: root === commonDir ? (checkout ?? root) : root };
}

function readScript(
  { registry, config }: Parts,
  { repo, source }: Origin,
  kind: RepoScript['kind'],
): RepoScript | undefined {
  const policy = config.current.worktree.run_repo_scripts;
  const path = NAMES[kind].map((name) => join(source, name)).find(existsSync);
  if (!path || policy === 'never') return undefined;
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_SCRIPT_BYTES)
    throw refusal(`${path} must be a text file of at most 256 KB. Fix it, or pass --no-scripts.`);
  const bytes = readFileSync(path);
  const digest = hash('sha256', Buffer.concat([Buffer.from(kind), bytes]));
  const isTrusted = registry.data.trustedScripts.some(
    (entry) => entry.repo === repo && entry.hash === digest,
  );
  return {
    kind,
    path,
    text: bytes.toString(),
    hash: digest,
    needsConsent: policy !== 'always' && !isTrusted,
  };
}

export function scriptsOf(parts: Parts, origin: Origin): RepoScript[] {
  return (['setup', 'teardown'] as const).flatMap((kind) => readScript(parts, origin, kind) ?? []);
}

/** The script that is to run, if there is one. Refuses one that the user has not approved as it now is. */
export function approvedScript(
  parts: Parts,
  origin: Origin,
  kind: RepoScript['kind'],
): RepoScript | undefined {
  const script = readScript(parts, origin, kind);
  if (script?.needsConsent) {
    throw new MusterError('NEEDS_CONSENT', consentMessage(script.path, origin.source));
  }
  if (script && /^\uFEFF|\r\n|\uFFFD/.test(script.text))
    throw refusal(
      `A shell cannot run ${script.path}. Save it as UTF-8 with LF line endings and no byte order mark.`,
    );
  return script;
}

/** What its `#!` line names, so that it need not be executable. */
function interpreterOf({ text }: RepoScript): string[] {
  const [, program, argument] = /^#![ \t]*(\S+)[ \t]*(.*?)[ \t]*(?:\n|$)/.exec(text) ?? [];
  return program ? [program, ...(argument ? [argument] : [])] : ['/bin/sh', '-e'];
}

/** Has the script run at the start of the worktree's first session. */
export function scheduleSetup(
  { paths }: Parts,
  worktree: WorktreeRecord,
  script: RepoScript,
): WorktreeRecord['setup'] {
  installFile(pendingSetupOf(paths, worktree), script.text);
  return { script: script.path, interpreter: interpreterOf(script) };
}

/** Resolves to what it printed. */
export async function runTeardown(
  parts: Parts,
  worktree: WorktreeRecord,
  script: RepoScript,
): Promise<string> {
  const [program = '', ...args] = interpreterOf(script);
  const seconds = parts.config.current.worktree.setup_timeout_seconds;
  const env = { ...(await parts.environment.get()), ...worktreeVariables(worktree), PWD: worktree.path };
  // A file, as a pipe would be held open by any daemon that the script starts.
  const log = join(parts.paths.runtime, `teardown-${worktree.id}.log`);
  const file = openSync(log, 'w', 0o600);
  const child = spawn(program, [...args, script.path], {
    cwd: worktree.path,
    env,
    stdio: onlyStreams('ignore', file, file),
    detached: true,
  });
  closeSync(file);
  let failure: string | undefined;
  const giveUp = (): void => {
    failure = `did not end within ${seconds} s`;
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  };
  const timer = seconds > 0 ? setTimeout(giveUp, seconds * 1000) : undefined;
  try {
    const [code] = await once(child, 'exit');
    if (code !== 0) failure ??= `failed with exit code ${code}`;
  } catch (error) {
    failure = `could not be run (${messageOf(error)})`;
  }
  clearTimeout(timer);
  const output = readFileSync(log, 'utf8').slice(-MAX_OUTPUT_CHARS).trimEnd();
  rmSync(log);
  if (!failure) return output;
  throw new AdvisedError(
    'INVALID_OPERATION',
    `${script.path} ${failure}, so the worktree stays.${output && `\n${output}\n`}`,
    {
      command: 'Fix the script, or pass --no-scripts.',
      window: 'Fix the script, and try again.',
    },
  );
}
