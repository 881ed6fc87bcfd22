import type { Account } from '../../shared/account.ts';
import { folderRef, sessionArgument, sessionRef } from '../inputs.ts';
import { sessionJson } from '../output/session-json.ts';
import { table } from '../output/table.ts';
import { done, shortPath } from '../output/text.ts';
import { type Family, verb } from '../verb.ts';

const nameArgument = { name: { help: "the account's name", names: 'account' } } as const;

const accountJson = ({ name, tool, folder }: Account): object => ({ name, tool, config_dir: folder });

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: "List each agent's accounts",
  quiet: 'their names',
  examples: ['muster account list'],
  async run(_input, { call }) {
    const accounts = await call('account.list', {});
    return {
      json: () => accounts.map(accountJson),
      text: () =>
        table(
          accounts.map(({ name, tool, folder }) => [name, tool, shortPath(folder)]),
          { header: ['NAME', 'AGENT', 'FOLDER'] },
        ),
      quiet: [...new Set(accounts.map(({ name }) => name))].join('\n'),
    };
  },
});

const add = verb({
  name: 'add',
  summary: 'Add an account',
  details: 'The agent asks you to sign in when it first runs under it.',
  arguments: {
    name: { help: nameArgument.name.help },
    folder: { help: "the agent's config folder; by default a new one in Muster's home", optional: true },
  },
  flags: {
    agent: {
      short: 'c',
      value: 'agent',
      help: 'claude (the default) or codex',
      choices: ['claude', 'codex'],
    },
  },
  examples: ['muster account add work ~/.claude-work', 'muster account add work --agent codex'],
  async run({ name, folder, agent: tool = 'claude' }, { call }) {
    const account = await call('account.add', { name, tool, folder: folderRef(folder) });
    return done(
      `Added the ${tool} account "${name}", in ${shortPath(account.folder)}.\n` +
        `To sign in: muster add -c ${tool} --account ${name} --attach`,
      accountJson(account),
    );
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove an account that no session uses',
  details: 'Its folder stays, with its sign-in and conversations.',
  arguments: nameArgument,
  flags: { agent: { short: 'c', value: 'agent', help: "only this agent's" } },
  examples: ['muster account remove work'],
  async run({ name, agent }, { call }) {
    const removed = await call('account.remove', { name, tool: agent });
    const folders = removed.map(({ folder }) => shortPath(folder)).join(' and ');
    return done(`Removed the account "${name}". Its files stay in ${folders}.`, {
      removed: removed.map(accountJson),
    });
  },
});

export const account: Family = {
  name: 'account',
  summary: 'Keep several sign-ins of Claude Code and Codex',
  verbs: [list, add, remove],
};

export const switchAccount = verb({
  name: 'switch-account',
  summary: 'Go on with a conversation under another account',
  details:
    'The session is stopped and its conversation is copied. The original stays, and a file in the way is backed up.',
  arguments: { session: sessionArgument, account: nameArgument.name },
  flags: { restart: { help: 'resume it if it was running (the default)', negated: 'leave it stopped' } },
  examples: ['muster session switch-account api work'],
  async run(input, { call }) {
    const { session, backups } = await call('session.switchAccount', {
      session: sessionRef(input.session),
      account: input.account,
      restart: input.restart,
    });
    const lines = [
      `"${session.title}" is now under the account "${input.account}".`,
      ...backups.map((path) => `An earlier copy is kept as ${shortPath(path)}.`),
    ];
    return done(lines.join('\n'), { ...sessionJson(session), backups });
  },
});
