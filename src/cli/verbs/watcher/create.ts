import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { DEFAULT_PORTS, MAIL_TRUSTS, type Watcher, WATCHER_TYPES } from '../../../shared/watcher.ts';
import { folderRef } from '../../inputs.ts';
import { done, shortPath } from '../../output/text.ts';
import { kebab } from '../../syntax.ts';
import { type Flags, type FlagValues, verb } from '../../verb.ts';
import { nameArgument, watcherJson } from './report.ts';

const LISTENER = ['port', 'bind', 'allowHost'];
const TOPIC = ['topic', 'server'];
const FLAGS_OF: Record<string, string[] | undefined> = {
  webhook: LISTENER,
  github: LISTENER,
  ntfy: TOPIC,
  slack: TOPIC,
  email: ['server', 'user', 'folder', 'caFile', 'trust'],
};

function refuse(message: string): never {
  throw new MusterError('INVALID_INPUT', message);
}

const settingFlags = {
  secretFile: {
    value: 'file',
    help: "holds a webhook's or ntfy's token, GitHub's secret or the mail password; - is stdin",
  },
  secret: { value: 'text', help: 'refused, since other programs can read a command line' },
  port: {
    value: 'port',
    help: `webhook (${DEFAULT_PORTS.webhook}), github (${DEFAULT_PORTS.github}): the port; 0 takes a free one`,
  },
  bind: { value: 'address', help: 'webhook, github: the address to listen on (127.0.0.1)' },
  allowHost: {
    value: 'host',
    repeatable: true,
    help: "webhook, github: a tunnel's or proxy's name; repeatable",
  },
  topic: { value: 'topic', help: 'ntfy, slack: the ntfy topic' },
  server: { value: 'url', help: 'ntfy, slack: the server (https://ntfy.sh); email: the IMAP server' },
  user: { value: 'login', help: 'email: the login' },
  folder: { value: 'name', help: 'email: the folder or label (INBOX)' },
  caFile: { value: 'file', help: "email: a certificate to trust in place of the system's" },
  trust: {
    value: 'whom',
    choices: MAIL_TRUSTS,
    help: 'email: who may vouch for a sender: known (Gmail, iCloud, Fastmail), server (yours checks all mail), from (anyone)',
  },
} satisfies Flags;

function settingsOf(type: string, input: FlagValues<typeof settingFlags>): Record<string, unknown> {
  const own = FLAGS_OF[type] ?? refuse(`The type must be one of ${WATCHER_TYPES.join(', ')}.`);
  const { secret, port, bind, allowHost, topic, server, user, folder, caFile, trust } = input;
  const stray = Object.values(FLAGS_OF)
    .flatMap((flags) => flags ?? [])
    .find((flag) => !own.includes(flag) && input[flag as keyof typeof input] !== undefined);
  if (stray) refuse(`--${kebab(stray)} is not for ${type} watchers.`);
  if (secret !== undefined)
    refuse(
      '--secret would show in "ps" and in the shell\'s history. Use --secret-file FILE, or - for stdin.',
    );
  const settings = {
    port: port !== undefined && /^\d+$/.test(port) ? Number(port) : port,
    allowHosts: allowHost?.filter(Boolean),
    caFile: folderRef(caFile),
    bind,
    topic,
    server,
    user,
    folder,
    trust,
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

async function secretOf(type: string, file: string | undefined): Promise<string | undefined> {
  const exported = process.env.GITHUB_WEBHOOK_SECRET?.trim();
  // An engine that this command starts would hand it to every session.
  delete process.env.GITHUB_WEBHOOK_SECRET;
  if (file !== undefined || type === 'email')
    return (await import('../../secret-input.ts')).readSecrets(
      [type === 'email' ? 'Password' : 'Secret'],
      file,
    );
  if (type !== 'github') return undefined;
  return (
    exported || refuse("Give the webhook's secret with --secret-file FILE, or in GITHUB_WEBHOOK_SECRET.")
  );
}

function nextSteps({ name, type, address, secretFile = '', isRunning, problem }: Watcher): string[] {
  return [
    `Created the watcher "${name}" (${type}), at ${address}.`,
    type === 'webhook' &&
      `Senders need "Authorization: Bearer TOKEN". The token is in ${shortPath(secretFile)}.`,
    isRunning ? problem && `${problem} It keeps trying.` : `Start it with "muster watcher start ${name}".`,
    'Events wait in the inbox until their sender has a route: "muster watcher route SENDER CONDUCTOR".',
  ].filter((line) => typeof line === 'string');
}

export const create = verb({
  name: 'create',
  summary: 'Set up a watcher',
  arguments: { type: { help: WATCHER_TYPES.join(', '), choices: WATCHER_TYPES } },
  flags: {
    name: { value: 'name', help: "the watcher's name" },
    start: { help: 'start it at once' },
    ...settingFlags,
  },
  examples: [
    'muster watcher create webhook --name ci --start',
    'muster watcher create github --name repo --secret-file ~/.webhook-secret',
    'muster watcher create email --name mail --server imap.gmail.com --user me@example.com --secret-file -',
  ],
  async run(input, { call }) {
    const { type, name, start } = input;
    const settings = settingsOf(type, input);
    if (name === undefined) refuse('Name the watcher with --name.');
    if (type === 'email' && !(input.server && input.user))
      refuse('An email watcher needs --server and --user.');
    const secret = await secretOf(type, input.secretFile);
    const watcher = await call('watcher.create', {
      ...settings,
      type,
      name,
      start,
      secret,
    } as Input<'watcher.create'>);
    return done(nextSteps(watcher).join('\n'), watcherJson(watcher));
  },
});

export const set = verb({
  name: 'set',
  summary: "Change a watcher's settings or its secret",
  arguments: nameArgument,
  flags: settingFlags,
  examples: ['muster watcher set repo --allow-host hooks.example.com'],
  async run(input, { call }) {
    const { name, type } = await call('watcher.status', { name: input.name });
    const settings = settingsOf(type, input);
    const secret = input.secretFile === undefined ? undefined : await secretOf(type, input.secretFile);
    if (!secret && Object.keys(settings).length === 0)
      refuse('Say what to change. "muster watcher set --help" lists the flags.');
    const watcher = await call('watcher.set', { name, settings, secret });
    return done(`Changed "${name}", at ${watcher.address}.`, watcherJson(watcher));
  },
});
