import { DEFAULT_ACCOUNT } from '../../../shared/account.ts';
import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { folderRef, sessionArgument, sessionRef } from '../../inputs.ts';
import { changed } from '../../output/session-text.ts';
import { verb } from '../../verb.ts';

type Changes = Omit<Input<'session.set'>, 'session'>;

function isTrue(value: string): boolean {
  if (/^(true|false|on|off|yes|no|1|0)$/i.test(value)) return /^(true|on|yes|1)$/i.test(value);
  throw new MusterError('INVALID_INPUT', `"${value}" is neither true nor false.`);
}

function pinOf(value: string): Changes['pin'] {
  if (value === 'top' || value === 'bottom' || value === '') return value || null;
  throw new MusterError('INVALID_INPUT', `A pin is top or bottom, or "" for none, and not "${value}".`);
}

const FIELDS: Record<string, (value: string, values: string[]) => Changes> = {
  path: (value) => ({ path: folderRef(value) }),
  command: (command) => ({ command }),
  tool: (command) => ({ command }),
  model: (model) => ({ model }),
  wrapper: (wrapper) => ({ wrapper }),
  'extra-args': (_value, values) => ({ extraArgs: values.filter(Boolean) }),
  channels: (value) => ({ channels: value.split(/[\s,]+/).filter(Boolean) }),
  notes: (notes) => ({ notes }),
  pin: (value) => ({ pin: pinOf(value) }),
  color: (value) => ({ color: value || null }),
  'carry-on': (value) => ({ carriesOn: isTrue(value) }),
  'no-transition-notify': (value) => ({ silent: isTrue(value) }),
  'tool-session-id': (value) => ({ conversationId: value || null }),
};

export const set = verb({
  name: 'set',
  summary: "Change one of a session's settings",
  details:
    'How it is run changes at its next start. An empty value clears a setting. Setting account is switch-account.',
  arguments: {
    session: sessionArgument,
    field: {
      help: `title, account, ${Object.keys(FIELDS).join(', ')} (or claude-session-id and so on)`,
      choices: ['title', 'account', ...Object.keys(FIELDS)],
    },
    value: { help: 'the new value; for extra-args, each argument, after --', variadic: true },
  },
  examples: [
    'muster session set api model opus',
    'muster session set api pin top',
    'muster session set api extra-args -- --verbose',
  ],
  async run({ session: given, field, value: values }, { call }) {
    const [session, value] = [sessionRef(given), values.join(' ')];
    if (field === 'title')
      return changed('Renamed to', await call('session.rename', { session, title: value }));
    if (field === 'account') {
      const switched = await call('session.switchAccount', { session, account: value || DEFAULT_ACCOUNT });
      return changed('Switched the account of', switched.session);
    }
    const name = field.replace(/^\w+-session-id$/, 'tool-session-id');
    const changesOf = Object.hasOwn(FIELDS, name) ? FIELDS[name] : undefined;
    if (!changesOf) {
      throw new MusterError(
        'INVALID_INPUT',
        `A session has no setting "${field}". It has title, account, ${Object.keys(FIELDS).join(', ')}.`,
      );
    }
    return changed(`Set ${field} of`, await call('session.set', { session, ...changesOf(value, values) }));
  },
});
