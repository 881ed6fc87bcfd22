import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { sessionRef } from '../../inputs.ts';
import { done, shortPath } from '../../output/text.ts';
import { type Context, type Report, verb } from '../../verb.ts';
import { scriptsFlag, targetArgument } from './flags.ts';
import { worktreeJson } from './read.ts';
import { removalJson, removalText } from './removal-report.ts';
import { withConsent } from './scripts.ts';

const forceFlag = { short: 'f', help: 'stop an agent in mid-turn, and save the work that would be refused' };
const keepBranchFlag = { help: 'keep the branch' };

export async function removeWithWorktree(
  { call }: Context,
  input: Input<'worktree.remove'>,
): Promise<Report> {
  const removal = await withConsent(call, () => call('worktree.remove', input));
  return done(removalText(removal), removalJson(removal));
}

function refuseBoth(first: string, second: string): never {
  throw new MusterError('INVALID_INPUT', `Give ${first} or ${second}, not both.`);
}

export const finishWorktree = verb({
  name: 'finish',
  summary: 'Merge the work, then remove the worktree, its branch and its session',
  details:
    'On a conflict, a failed hook or uncommitted changes in the target, it leaves everything as it was.',
  arguments: { target: targetArgument },
  flags: {
    into: { value: 'branch', help: "the branch to merge into; by default the worktree's base" },
    squash: { help: 'merge as one commit' },
    message: { short: 'm', value: 'text', help: 'the message of the commit that it makes' },
    merge: {
      help: 'merge the work (the default)',
      negated: 'merge nothing; a branch with unmerged commits stays',
    },
    keepBranch: keepBranchFlag,
    force: forceFlag,
    ...scriptsFlag,
  },
  examples: ['muster worktree finish fix/login', 'muster worktree finish api --into release --squash'],
  async run({ target, into, squash, message, merge, keepBranch, force, scripts }, { call }) {
    if (merge === false && (squash || into)) refuseBoth('--no-merge', squash ? '--squash' : '--into');
    const how = merge === false ? 'no-merge' : squash ? 'squash' : 'merge';
    const fields = {
      target: sessionRef(target),
      into,
      message,
      keepBranch,
      force,
      skipScripts: scripts === false,
    };
    const removal = await withConsent(call, () => call('worktree.finish', { ...fields, how }));
    return done(removalText(removal), removalJson(removal));
  },
});

export const removeWorktree = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a worktree and its session, without merging',
  details:
    'It refuses uncommitted or unmerged work, and deletes only what Muster created and no other session uses. Ignored files that exist nowhere else are always saved.',
  arguments: { target: targetArgument },
  flags: {
    force: forceFlag,
    keepBranch: keepBranchFlag,
    deleteBranch: { help: 'with --force, delete an unmerged branch too, once its commits are saved' },
    ...scriptsFlag,
  },
  examples: ['muster worktree remove fix/login', 'muster worktree remove try/redis --force --delete-branch'],
  run({ target, force, keepBranch, deleteBranch, scripts }, context) {
    if (keepBranch && deleteBranch) refuseBoth('--keep-branch', '--delete-branch');
    const branch = keepBranch ? 'keep' : deleteBranch ? 'delete' : undefined;
    return removeWithWorktree(context, {
      target: sessionRef(target),
      force,
      branch,
      skipScripts: scripts === false,
    });
  },
});

export const cleanUpWorktrees = verb({
  name: 'cleanup',
  summary: 'Remove the worktrees that no session uses',
  details:
    'Without --force it only says what it would do. A worktree with uncommitted or unmerged work always stays.',
  flags: { force: { short: 'f', help: 'remove them' }, ...scriptsFlag },
  examples: ['muster worktree cleanup', 'muster worktree cleanup --force'],
  async run({ force = false, scripts }, { call }) {
    const results = await call('worktree.cleanup', { apply: force, skipScripts: scripts === false });
    const lines = results.map(({ worktree, ignored, refusal, removal }) => {
      const path = shortPath(worktree.path);
      if (refusal) return `Keeps ${path} ("muster worktree remove ${worktree.id}"): ${refusal}`;
      if (removal) return removalText(removal) || `Forgot ${path}.`;
      if (!worktree.createdFolder) return `Would forget ${path}, and leave its folder.`;
      return `Would remove ${path}${ignored.length > 0 ? `, and save ${ignored.join(', ')}` : ''}.`;
    });
    if (!force && results.some(({ refusal }) => !refusal)) lines.push('To go ahead, pass --force.');
    return done(lines.join('\n') || 'There is nothing to clean up.', {
      dry_run: !force,
      worktrees: results.map(({ worktree, ignored, refusal, removal }) => ({
        ...(removal && removalJson(removal)),
        ...worktreeJson(worktree),
        ignored,
        refusal,
      })),
    });
  },
});
