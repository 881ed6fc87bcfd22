import type { ChangedFile, ChangeSet, PullRequest } from '../../shared/changes.ts';
import { MusterError } from '../../shared/errors.ts';
import { count } from '../../shared/numbers.ts';
import { ownSessionArgument, ownSessionRef, sessionArgument, sessionRef } from '../inputs.ts';
import { table } from '../output/table.ts';
import { done, plain } from '../output/text.ts';
import { type Family, verb } from '../verb.ts';
import { messageFileFlag, messageText } from './messages/message-input.ts';

const USER_ONLY = 'An agent cannot use this: it has git, under its own permissions.';

function fileJson({ path, oldPath, status, added, removed, kind, staging }: ChangedFile): object {
  return { path, old_path: oldPath, status, added, removed, kind, staging: staging ?? 'committed' };
}

function changesText({ branch = 'Detached HEAD', files, comments }: ChangeSet, since: string): string {
  const rows = files.map(({ path, oldPath, status, added, removed, kind, staging }) => [
    status,
    oldPath ? `${oldPath} → ${path}` : path,
    kind === 'text' ? `+${added} -${removed}` : kind,
    staging === 'partly' ? 'partly staged' : (staging ?? 'committed'),
  ]);
  const notes = comments.map(({ path, line, text }) => [`${path}:${line}`, text]);
  return [
    plain(`${branch}: ${count(files.length, 'file')} changed since ${since}.`),
    table(rows, { shrinkable: [1] }),
    notes.length > 0 && `\nComments:\n${table(notes, { shrinkable: [1] })}`,
  ]
    .filter(Boolean)
    .join('\n');
}

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the files that a session has changed, and the review comments on them',
  details: 'The word "list" can be left out. It counts from where the branch left its base.',
  arguments: { session: ownSessionArgument },
  flags: { uncommitted: { help: 'count from the last commit' } },
  quiet: 'their paths',
  examples: ['muster changes api', 'muster changes list api --uncommitted --json'],
  async run({ session, uncommitted }, { call }) {
    const scope = uncommitted ? 'uncommitted' : 'base';
    const found = await call('changes.list', { session: ownSessionRef(session), scope });
    if (!found) throw new MusterError('INVALID_OPERATION', 'The session is not in a git checkout.');
    const { branch = null, base = null, unpushed = null } = found;
    const files = found.files.filter(({ status }) => status !== 'unchanged');
    const comments = found.comments.map(({ path, side, line, endLine, text, isSent = false }) => ({
      path,
      side,
      line,
      end_line: endLine,
      text,
      sent: isSent,
    }));
    return {
      json: () => ({ success: true, branch, base, unpushed, files: files.map(fileJson), comments }),
      text: () =>
        changesText({ ...found, files }, base && !uncommitted ? `it left ${base}` : 'the last commit'),
      quiet: files.map(({ path }) => plain(path)).join('\n'),
    };
  },
});

const commit = verb({
  name: 'commit',
  summary: "Commit what is staged in a session's checkout, or everything if nothing is",
  details: USER_ONLY,
  arguments: { session: sessionArgument },
  flags: {
    message: { short: 'm', value: 'text', help: 'the commit message; without it, it is read from stdin' },
    messageFile: messageFileFlag,
  },
  examples: ['muster changes commit api -m "Refresh tokens before they expire"'],
  async run(input, { call }) {
    const message = await messageText(input.message, input.messageFile, '-m');
    await call('changes.commit', { session: sessionRef(input.session), message });
    return done('Committed.', {});
  },
});

const push = verb({
  name: 'push',
  summary: "Push a session's branch under its own name, never by force",
  details: USER_ONLY,
  arguments: { session: sessionArgument },
  examples: ['muster changes push api'],
  async run({ session }, { call }) {
    const { remote } = await call('changes.push', { session: sessionRef(session) });
    return done(`Pushed to ${remote}.`, { remote });
  },
});

function pullRequestText({ number, state, url, checks }: PullRequest): string {
  const rows = checks.map(({ result, name }) => [result, name]);
  return `${plain(`#${number} is ${state}: ${url}`)}\n${table(rows)}`;
}

const pullRequest = verb({
  name: 'pr',
  summary: "Show the pull request of a session's branch and its checks, or create it",
  details: 'It needs gh. An agent cannot create one this way.',
  arguments: { session: ownSessionArgument },
  flags: { create: { help: 'push, and create one unless it is open already' } },
  quiet: 'its address',
  examples: ['muster changes pr api', 'muster changes pr api --create'],
  async run(input, { call }) {
    const session = ownSessionRef(input.session);
    const { hasGh, pullRequest: existing } = await call('pullRequest.find', { session });
    if (!hasGh)
      throw new MusterError('NOT_INSTALLED', '"gh" was not found on your PATH. Install the GitHub CLI.');
    const creates = input.create && existing?.state !== 'open';
    const found = creates ? await call('pullRequest.create', { session }) : existing;
    if (!found && !creates)
      throw new MusterError(
        'NOT_FOUND',
        'gh finds no pull request for its branch. Pass --create to make one.',
      );
    return {
      json: () => ({ success: true, created: !!creates, ...found }),
      text: () => (found ? pullRequestText(found) : 'Created the pull request.'),
      quiet: plain(found?.url ?? ''),
    };
  },
});

const rebase = verb({
  name: 'rebase',
  summary: "Ask a session's agent to rebase onto a branch that it conflicts with",
  arguments: {
    session: sessionArgument,
    onto: { help: 'the other branch, as "muster worktree conflicts" names it' },
  },
  examples: ['muster changes rebase api main'],
  async run({ session, onto }, { call }) {
    await call('conflict.askToRebase', { session: sessionRef(session), onto });
    return done(`Asked the agent to rebase onto ${onto}.`, { onto });
  },
});

export const changes: Family = {
  name: 'changes',
  summary: "See, commit and publish a session's work",
  byDefault: list.name,
  verbs: [list, commit, push, pullRequest, rebase],
};
