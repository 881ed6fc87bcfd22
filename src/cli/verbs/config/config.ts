import {
  type ConfigTable,
  type ConfigValue,
  type ConfigView,
  dottedKey,
  isTable,
  valueAt,
} from '../../../shared/config.ts';
import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { warn } from '../../output/print.ts';
import { done, plainLines } from '../../output/text.ts';
import { type Family, verb } from '../../verb.ts';

const keyArgument = { help: 'a dotted key, such as terminal.font_size or \'groups."a/b".default_path\'' };
const KEY_PART = /"((?:\\.|[^"\\])*)"|'([^']*)'|([^."']+)/g;

function keyOf(given: string): string[] {
  if (!/^x(\.x)*$/.test(given.replace(KEY_PART, 'x')))
    throw new MusterError('INVALID_INPUT', `"${given}" is not a key. Write it as in terminal.font_size.`);
  return [...given.matchAll(KEY_PART)].map(
    ([, double, single, bare]) => double?.replace(/\\(.)/g, '$1') ?? single ?? bare ?? '',
  );
}

/** A value that is not text, if the words spell one. */
function literalOf(given: string): ConfigValue | undefined {
  try {
    const value: unknown = JSON.parse(given);
    return value === null || typeof value === 'string' ? undefined : (value as ConfigValue);
  } catch {
    return undefined;
  }
}

function over(defaults: ConfigValue | undefined, written: ConfigValue | undefined): ConfigValue | undefined {
  if (!isTable(defaults) || !isTable(written)) return written ?? defaults;
  const names = Object.keys({ ...defaults, ...written });
  return Object.fromEntries(
    names.map((name) => [name, over(valueAt(defaults, [name]), valueAt(written, [name]))]),
  );
}

const inForce = ({ defaults, written }: ConfigView, key: string[]): ConfigValue | undefined =>
  over(valueAt(defaults, key), valueAt(written, key));

function listing(table: ConfigTable, key: string[]): string[] {
  return Object.entries(table).flatMap(([name, value]) =>
    isTable(value)
      ? listing(value, [...key, name])
      : `${dottedKey([...key, name])} = ${JSON.stringify(value)}`,
  );
}

/** Any command line is a valid default_tool, but one word is most often meant as a tool's name. */
async function warnOfUnknownTool(call: Call, given: string): Promise<void> {
  if (!/^[^\s/]+$/.test(given)) return;
  const names = (await call('tool.list', {})).map(({ name }) => name);
  if (!names.includes(given))
    warn(
      `No tool is named "${given}", so new sessions will run it as a command. The tools are: ${names.join(', ')}.`,
    );
}

const get = verb({
  name: 'get',
  summary: 'Print a setting, a table of them, or all',
  details:
    'A key that the file does not set has its default. Variables and other values that may be secret are hidden.',
  arguments: { key: { ...keyArgument, optional: true } },
  flags: { showSecrets: { help: 'print those too; refused to an agent' } },
  examples: ['muster config get theme', 'muster config get worktree'],
  async run(input, { call }) {
    const key = input.key === undefined ? [] : keyOf(input.key);
    const value = inForce(await call('config.get', { secrets: input.showSecrets }), key);
    if (value === undefined) throw new MusterError('NOT_FOUND', `${dottedKey(key)} is not set.`);
    const text = isTable(value)
      ? listing(value, key).join('\n')
      : typeof value === 'string'
        ? value
        : JSON.stringify(value);
    return { json: () => ({ success: true, key: dottedKey(key), value }), text: () => plainLines(text) };
  },
});

const set = verb({
  name: 'set',
  summary: 'Change a setting',
  details:
    'The comments and layout of config.toml are kept. A value or key that Muster cannot use is refused, as is an agent.',
  arguments: {
    key: keyArgument,
    value: { help: 'text, a number, true or false, or a list or table in JSON' },
  },
  examples: ['muster config set theme dark', `muster config set claude.extra_args '["--verbose"]'`],
  async run(input, { call }) {
    const key = keyOf(input.key);
    const write = (value: ConfigValue): Promise<ConfigView> =>
      call('config.set', { edits: [{ key, value }] });
    const literal = literalOf(input.value);
    // Only the schema knows that a model named 4 is text.
    const config = await write(literal ?? input.value).catch((error: unknown) => {
      if (literal === undefined || !(error instanceof MusterError && /expected string/.test(error.message)))
        throw error;
      return write(input.value).catch(() => Promise.reject(error));
    });
    if (dottedKey(key) === 'default_tool') await warnOfUnknownTool(call, input.value);
    return done(`Set ${dottedKey(key)}.`, { key: dottedKey(key), value: inForce(config, key) });
  },
});

const unset = verb({
  name: 'unset',
  summary: 'Delete a setting, or a table of them, so that the default applies',
  arguments: { key: keyArgument },
  examples: ['muster config unset theme', 'muster config unset tools.aider'],
  async run(input, { call }) {
    const key = keyOf(input.key);
    const wasSet = valueAt((await call('config.get', {})).written, key) !== undefined;
    await call('config.set', { edits: [{ key, value: null }] });
    return done(`${dottedKey(key)} ${wasSet ? 'is no longer' : 'was not'} set.`, {
      key: dottedKey(key),
      was_set: wasSet,
    });
  },
});

const path = verb({
  name: 'path',
  summary: 'Print where config.toml is, or would be',
  examples: ['muster config path'],
  run: async (_input, { paths }) => done(paths.config, { path: paths.config }),
});

export const configFamily: Family = {
  name: 'config',
  summary: 'Read and change the settings in config.toml',
  verbs: [get, set, unset, path],
};
