import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { checkoutAwaitingConsent, type RepoScript, revealHidden } from '../../../shared/worktree.ts';
import { currentFolder, folderRef } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { confirm } from '../../confirm.ts';

const shown = (scripts: RepoScript[]): string =>
  scripts
    .map(({ path, text }) => `${path}:\n${revealHidden(text).trimEnd().replace(/^/gm, '  | ')}`)
    .join('\n\n');

async function scriptsAt(call: Call, path: string): Promise<RepoScript[]> {
  const repository = await call('worktree.repository', { path });
  if (repository) return repository.scripts;
  throw new MusterError('INVALID_INPUT', `${path} is not in a git repository. Name one.`);
}

/** If a request is refused for want of consent to a script, asks for it on the terminal and tries again. */
export async function withConsent<Result>(call: Call, request: () => Promise<Result>): Promise<Result> {
  try {
    return await request();
  } catch (error) {
    const path = checkoutAwaitingConsent(error);
    if (!path || !process.stdin.isTTY || !process.stderr.isTTY) throw error;
    const scripts = await scriptsAt(call, path);
    await confirm(
      shown(scripts.filter(({ needsConsent }) => needsConsent)),
      'Let this run, now and until it changes?',
    );
    await call('worktree.trustScripts', { path, hashes: scripts.map(({ hash }) => hash) });
    return request();
  }
}

export const trustScripts = verb({
  name: 'trust-scripts',
  summary: "Let a repository's setup and teardown scripts run",
  details: 'It prints what it approves. The consent ends when a script changes, and an agent cannot give it.',
  arguments: { path: { help: 'a folder of the repository; by default the current one', optional: true } },
  flags: { revoke: { help: 'take the consent back' } },
  examples: ['muster worktree trust-scripts', 'muster worktree trust-scripts ~/code/api --revoke'],
  async run(input, { call }) {
    const path = folderRef(input.path) ?? currentFolder();
    const scripts = input.revoke ? [] : await scriptsAt(call, path);
    if (!input.revoke && scripts.length === 0)
      throw new MusterError(
        'INVALID_OPERATION',
        'The repository has no script to run, such as .muster/worktree-setup.sh.',
      );
    const after = await call('worktree.trustScripts', { path, hashes: scripts.map(({ hash }) => hash) });
    return done(
      input.revoke ? 'Took the consent back.' : `${shown(scripts)}\n\nApproved, until it changes.`,
      {
        scripts: after.map(({ kind, path, hash, needsConsent }) => ({
          kind,
          path,
          hash,
          trusted: !needsConsent,
        })),
      },
    );
  },
});
