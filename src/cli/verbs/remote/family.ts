import { MusterError, toErrorData } from '../../../shared/errors.ts';
import type { HostFacts, Remote } from '../../../shared/remote.ts';
import { sessionArgument } from '../../inputs.ts';
import { warn } from '../../output/print.ts';
import { table } from '../../output/table.ts';
import { done, plainLines } from '../../output/text.ts';
import { type Context, type Family, type Report, verb } from '../../verb.ts';
import { confirm } from '../../confirm.ts';
import { requireTerminal } from '../session/attach.ts';

const nameArgument = { help: "the host's name in Muster", names: 'host' } as const;
const oneOrAll = { ...nameArgument, help: `${nameArgument.help}; by default, all`, optional: true } as const;
const NONE = 'No remote hosts. Add one with "muster remote add NAME user@host".';

async function runOn(name: string, args: string[], call: Context['call']): Promise<Report> {
  const host = await call('remote.get', { name });
  return (await import('../../on-host.ts')).runVerbOnHost(host, args);
}

function describe({ name, host, muster, node, tmux }: Remote & HostFacts): string {
  return `${name} (${host}) has Muster ${muster}, Node ${node}${tmux ? ` and tmux ${tmux}` : ''}.`;
}

function factsJson({ name, host, profile, muster, node, tmux, warnings }: Remote & HostFacts): object {
  return { name, host, profile: profile ?? null, version: muster, node, tmux: tmux ?? null, warnings };
}

/** Asks the hosts side by side. A named host's failure is the command's, and among all it is a warning. */
async function eachHost<Value>(
  name: string | undefined,
  call: Context['call'],
  ask: (name: string) => Promise<Value>,
): Promise<{ values: Value[]; failed: boolean }> {
  if (name !== undefined) return { values: [await ask(name)], failed: false };
  const results = await Promise.allSettled((await call('remote.list', {})).map((host) => ask(host.name)));
  for (const result of results) if (result.status === 'rejected') warn(toErrorData(result.reason).message);
  const values = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  return { values, failed: values.length < results.length };
}

const add = verb({
  name: 'add',
  summary: 'Check a host over ssh, copy Muster to it, and keep it under a name',
  details: 'The host needs Node 22.16 or later, and a login that takes no password.',
  arguments: {
    name: { help: 'what to call it' },
    host: { help: 'user@host, a name from your ssh config, or ssh://user@host:port' },
  },
  flags: {
    profile: { value: 'name', help: 'the profile to use on the host' },
    yes: { short: 'y', help: 'copy Muster there without asking' },
  },
  examples: ['muster remote add box dev@box.example.com'],
  async run({ name, host, profile, yes }, { call, tell }) {
    const added = await call('remote.add', { name, host, profile, copy: yes }).catch(async (error) => {
      const { code, message } = toErrorData(error);
      if (code !== 'NEEDS_CONSENT') throw error;
      await confirm(message, 'Copy it?');
      tell('Copying…');
      return call('remote.add', { name, host, profile, copy: true });
    });
    added.warnings.forEach(warn);
    return done(`Added. ${describe(added)}`, factsJson(added));
  },
});

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the hosts, without connecting to them',
  quiet: 'their names',
  examples: ['muster remote list'],
  async run(_, { call }) {
    const hosts = await call('remote.list', {});
    const rows = hosts.map(({ name, host, profile }) => [name, host, profile ?? '']);
    return {
      json: () => hosts.map(({ name, host, profile }) => ({ name, host, profile: profile ?? null })),
      text: () => (hosts.length > 0 ? table(rows, { header: ['NAME', 'HOST', 'PROFILE'] }) : NONE),
      quiet: hosts.map(({ name }) => name).join('\n'),
    };
  },
});

function sessionsIn(output: string, host: string): object[] {
  try {
    // The list follows whatever the host's shell prints as it starts.
    const listed = JSON.parse(output.slice(output.search(/^\[\]?$/m))) as object[];
    return listed.map((session) => ({ ...session, remote: host }));
  } catch {
    throw new MusterError('HOST_UNAVAILABLE', `${host} did not answer with a list of sessions.`);
  }
}

const sessions = verb({
  name: 'sessions',
  summary: 'List the sessions on one host, or on all',
  arguments: { name: oneOrAll },
  examples: ['muster remote sessions', 'muster remote sessions box --json'],
  async run({ name }, { call, json }) {
    const { musterCommand } = await import('../../../client/ssh/command.ts');
    const { runOnHost } = await import('../../../client/ssh/run.ts');
    const { values, failed } = await eachHost(name, call, async (each) => {
      const host = await call('remote.get', { name: each });
      const command = musterCommand(host, ['list', ...(json ? ['--json'] : [])]);
      const output = await runOnHost(host, command, { env: process.env });
      return { text: `${each}\n${plainLines(output)}`, listed: json ? sessionsIn(output, each) : [] };
    });
    return {
      json: () => values.flatMap(({ listed }) => listed),
      text: () => values.map(({ text }) => text).join('\n') || (failed ? '' : NONE),
      failed,
    };
  },
});

const attach = verb({
  name: 'attach',
  summary: "Show a host's session in this terminal, and type into it",
  details: 'Ctrl+Q detaches, and the session runs on.',
  arguments: { name: nameArgument, session: { help: sessionArgument.help } },
  examples: ['muster remote attach box api'],
  run({ name, session }, { call }) {
    requireTerminal();
    return runOn(name, ['session', 'attach', '--', session], call);
  },
});

const rename = verb({
  name: 'rename',
  summary: "Give a host's session another title",
  arguments: {
    name: nameArgument,
    session: { help: sessionArgument.help },
    title: { help: 'the new title' },
  },
  examples: ['muster remote rename box api "api: token refresh"'],
  run: ({ name, session, title, quiet }, { call, json }) =>
    runOn(
      name,
      ['rename', ...(json ? ['--json'] : []), ...(quiet ? ['-q'] : []), '--', session, title],
      call,
    ),
});

const update = verb({
  name: 'update',
  summary: 'Copy this version of Muster to one host, or to all',
  details: 'Their sessions run on.',
  arguments: { name: oneOrAll },
  examples: ['muster remote update'],
  async run({ name }, { call }) {
    const { values, failed } = await eachHost(name, call, (each) => call('remote.update', { name: each }));
    values.flatMap(({ warnings }) => warnings).forEach(warn);
    return {
      json: () => ({ success: !failed, updated: values.map(factsJson) }),
      text: () => plainLines(values.map(describe).join('\n')) || (failed ? '' : NONE),
      failed,
    };
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Forget a host',
  details: 'Nothing on it changes, and its sessions run on.',
  arguments: { name: nameArgument },
  examples: ['muster remote remove box'],
  async run({ name }, { call }) {
    const { host } = await call('remote.remove', { name });
    return done(`Removed ${name}. Any sessions on ${host} run on.`, { name, host });
  },
});

const serve = verb({
  name: 'serve',
  summary: "Join stdin and stdout to this machine's engine",
  details: 'Muster on another machine runs this through ssh.',
  flags: { renew: { help: 'replace a running headless engine first' } },
  examples: ['muster remote serve'],
  managesEngine: true,
  run: async ({ renew }, { paths, profile }) => (await import('./relay.ts')).relay(paths, { profile, renew }),
});

export const remote: Family = {
  name: 'remote',
  summary: 'Run agents on other machines, over ssh',
  byDefault: 'list',
  verbs: [add, list, sessions, attach, rename, update, remove, serve],
};
