import type { Answer, Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { sessionArgument, sessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { changed } from '../../output/session-text.ts';
import { done } from '../../output/text.ts';
import { type Report, verb } from '../../verb.ts';

const flags = {
  request: { value: 'id', help: 'refuse unless it still asks this; "session show" prints the id' },
};

const NAMED_KEYS: Record<string, string> = {
  enter: '\r',
  esc: '\x1b',
  escape: '\x1b',
  tab: '\t',
  'shift+tab': '\x1b[Z',
  space: ' ',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
};

function bytesOf(key: string): string {
  const letter = /^(?:ctrl\+|c-)([a-z])$/i.exec(key)?.[1];
  if (letter) return String.fromCharCode(letter.charCodeAt(0) % 32);
  if (Array.from(key).length === 1) return key;
  if (Object.hasOwn(NAMED_KEYS, key.toLowerCase())) return NAMED_KEYS[key.toLowerCase()] ?? '';
  throw new MusterError(
    'INVALID_INPUT',
    `"${key}" is no key. Use one character, ctrl+LETTER, or ${Object.keys(NAMED_KEYS).join(', ')}.`,
  );
}

async function send(
  call: Call,
  input: { session: string; request?: string },
  answer: Answer,
  action: string,
): Promise<Report> {
  const { session, question } = await call('session.answer', {
    session: sessionRef(input.session),
    questionId: input.request,
    answer,
  });
  return done(`${action} for "${session.title}": ${question.summary}`, {
    ...sessionJson(session),
    answered: question,
  });
}

const isNumber = (text: string): boolean => /^[1-9]\d?$/.test(text);

export const approve = verb({
  name: 'approve',
  summary: 'Approve what a blocked session asks permission for',
  details: 'An agent cannot use this, unless it is a conductor with your grant.',
  arguments: {
    session: sessionArgument,
    choice: { help: "once (the default), always, or an option's number", optional: true },
  },
  flags,
  examples: ['muster session approve api', 'muster session approve api always'],
  async run({ choice = 'once', ...input }, { call }) {
    if (isNumber(choice)) return send(call, input, { kind: 'option', number: Number(choice) }, 'Answered');
    if (!['once', 'always', 'session'].includes(choice)) {
      throw new MusterError(
        'INVALID_INPUT',
        `"${choice}" is no choice. Use once, always or an option's number.`,
      );
    }
    return send(call, input, { kind: 'approve', always: choice !== 'once' }, 'Approved');
  },
});

export const deny = verb({
  name: 'deny',
  summary: 'Refuse what a blocked session asks',
  arguments: { session: sessionArgument },
  flags,
  examples: ['muster session deny api'],
  run: (input, { call }) => send(call, input, { kind: 'deny' }, 'Denied'),
});

export const answer = verb({
  name: 'answer',
  summary: "Answer a blocked session's question",
  arguments: { session: sessionArgument, answer: { help: "an option's number or label, or your own words" } },
  flags,
  examples: ['muster session answer api 2', 'muster session answer api "Use Postgres"'],
  run: ({ answer: text, ...input }, { call }) =>
    send(
      call,
      input,
      isNumber(text) ? { kind: 'option', number: Number(text) } : { kind: 'text', text },
      'Answered',
    ),
});

export const press = verb({
  name: 'press',
  summary: "Press keys in a session's terminal, whatever it shows",
  details: 'An agent cannot use this.',
  arguments: {
    session: sessionArgument,
    keys: { help: 'each a character, ctrl+LETTER, enter, esc, tab, up and so on', variadic: true },
  },
  examples: ['muster session press api esc', 'muster session press api down enter'],
  run: async ({ session, keys }, { call }) =>
    changed(
      'Pressed keys in',
      await call('session.press', { session: sessionRef(session), keys: keys.map(bytesOf) }),
    ),
});
