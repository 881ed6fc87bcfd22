import { type Chat, CHAT_SERVICES, type Pairing, PAIRING_MINUTES, TOKEN_NAMES } from '../../shared/chat.ts';
import { MusterError } from '../../shared/errors.ts';
import { oneOf } from '../choice.ts';
import { table } from '../output/table.ts';
import { done } from '../output/text.ts';
import { type Family, type Report, verb } from '../verb.ts';

const nameArgument = { name: { help: "the chat's name", names: 'chat' } } as const;

const chatJson = ({ name, service, bot, conductor, users }: Chat): object => ({
  name,
  service,
  bot,
  conductor,
  users: users.map(({ pairedAt, ...user }) => ({ ...user, paired_at: new Date(pairedAt).toISOString() })),
});

function pairingReport(lead: string, { chat, code, expiresAt, link }: Pairing): Report {
  const lines = [
    `${lead}To pair, send ${chat.bot} this code. It works once, within ${PAIRING_MINUTES} minutes:\n`,
    `  ${code}\n`,
    ...(link ? [`Or open ${link}`] : []),
    'Whoever sends it can approve what your agents ask.',
  ];
  const fields = { ...chatJson(chat), code, link, expires_at: new Date(expiresAt).toISOString() };
  return { ...done(lines.join('\n'), fields), quiet: code };
}

const add = verb({
  name: 'add',
  summary: 'Connect the inbox, or a conductor, with a Telegram bot or a Slack app',
  details:
    'It asks for the tokens, or reads them from stdin or a file. They are never an argument, which any process could see. ' +
    'For a chat that has this bot already, it replaces them.',
  arguments: { service: { help: 'telegram or slack', choices: CHAT_SERVICES } },
  flags: {
    conductor: {
      value: 'name',
      help: 'the conductor to talk with; without it, the chat gets the inbox',
      names: 'conductor',
    },
    name: { value: 'name', help: "the chat's name; by default the service's" },
    token: { value: 'text', help: 'refused, since other programs can read a command line' },
    tokenFile: { value: 'file', help: "a file with the token, or with Slack's two" },
    api: { value: 'address', help: "another address for the service's API, such as your own Bot API server" },
  },
  quiet: 'the pairing code',
  examples: ['muster chat add telegram', 'muster chat add slack --conductor ops --token-file ~/slack-tokens'],
  async run({ service: given, conductor, name, token, tokenFile, api }, { call }) {
    const service = oneOf('The service', given, CHAT_SERVICES);
    if (token !== undefined)
      throw new MusterError(
        'INVALID_INPUT',
        'A token is never an argument, which would show in "ps". Leave it out to be asked for it.',
      );
    const tokens = await (await import('../secret-input.ts')).readSecrets(TOKEN_NAMES[service], tokenFile);
    const pairing = await call('chat.add', { service, conductor, name, api, tokens });
    return pairingReport(`The chat "${pairing.chat.name}" is set up. `, pairing);
  },
});

const pair = verb({
  name: 'pair',
  summary: 'Make a one-time code that pairs one more person',
  arguments: nameArgument,
  quiet: 'the code',
  examples: ['muster chat pair telegram'],
  run: async ({ name }, { call }) => pairingReport('', await call('chat.pair', { name })),
});

const unpair = verb({
  name: 'unpair',
  summary: 'Stop hearing and telling a person',
  arguments: { ...nameArgument, user: { help: 'their name or id, as "muster chat list" shows it' } },
  examples: ['muster chat unpair slack U024BE7LH'],
  async run({ name, user }, { call }) {
    return done(`Unpaired ${user}.`, chatJson(await call('chat.unpair', { name, user })));
  },
});

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the chats, and who is paired',
  quiet: 'their names',
  examples: ['muster chat list'],
  async run(_input, { call }) {
    const [chats, automations] = await Promise.all([call('chat.list', {}), call('automation.list', {})]);
    const rows = chats.map((chat) => {
      const { state = '', summary } =
        automations.find(({ kind, id }) => kind === 'chat' && id === chat.name) ?? {};
      return { chat, state, problem: state === 'trouble' ? summary : undefined };
    });
    const cells = rows.map(({ chat: { name, bot, conductor, users }, state, problem }) => [
      name,
      bot,
      conductor ?? '(inbox)',
      users.map((user) => user.name).join(', ') || '(nobody)',
      problem ?? state,
    ]);
    return {
      json: () => rows.map(({ chat, ...rest }) => ({ ...chatJson(chat), ...rest })),
      text: () =>
        cells.length > 0
          ? table(cells, { header: ['NAME', 'BOT', 'FOR', 'PAIRED', 'STATE'] })
          : 'No chats. Add one with "muster chat add telegram" or "muster chat add slack".',
      quiet: chats.map(({ name }) => name).join('\n'),
    };
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'End a chat, and delete its tokens',
  arguments: nameArgument,
  examples: ['muster chat remove telegram'],
  async run({ name }, { call }) {
    return done(`Removed the chat "${name}" and its tokens.`, chatJson(await call('chat.remove', { name })));
  },
});

export const chat: Family = {
  name: 'chat',
  summary: 'Answer agents and talk with a conductor from Telegram or Slack',
  verbs: [add, pair, unpair, list, remove],
};
