import { MusterError } from '../../../shared/errors.ts';
import { describePreset, savedIn } from '../../../shared/saved.ts';
import { table } from '../../output/table.ts';
import { done, plain, plainLines, truncate } from '../../output/text.ts';
import { named } from '../../saved.ts';
import { type Family, type Verb, verb } from '../../verb.ts';
import { messageFileFlag, messageText } from '../messages/message-input.ts';

const SUMMARY_CELLS = 100;
const nameArgument = { name: { help: "the prompt's name", names: 'prompt' } } as const;

function lister(kind: 'prompts' | 'presets', howToAdd: string): Verb {
  return verb({
    name: 'list',
    aliases: ['ls'],
    summary: `List the ${kind}`,
    quiet: 'their names',
    examples: [`muster ${kind.slice(0, -1)} list`],
    async run(_input, { call }) {
      const saved = [...savedIn(await call('config.get', {}), kind)];
      const rows = saved.map(([name, value]) => {
        const summary = typeof value === 'string' ? value : describePreset(value);
        return [name, truncate(plain(summary), SUMMARY_CELLS)];
      });
      return {
        json: () => ({
          success: true,
          [kind]: saved.map(([name, value]) => ({
            name,
            ...(typeof value === 'string' ? { text: value } : value),
          })),
        }),
        text: () =>
          rows.length > 0 ? table(rows, { header: ['NAME', 'HOLDS'] }) : `There are none. ${howToAdd}`,
        quiet: saved.map(([name]) => name).join('\n'),
      };
    },
  });
}

const show = verb({
  name: 'show',
  summary: 'Print a saved prompt',
  arguments: nameArgument,
  examples: ['muster prompt show review'],
  async run({ name }, { call }) {
    const text = named(savedIn(await call('config.get', {}), 'prompts'), 'prompt', name);
    return { json: () => ({ success: true, name, text }), text: () => plainLines(text) };
  },
});

const save = verb({
  name: 'save',
  summary: 'Save a prompt',
  arguments: {
    ...nameArgument,
    text: { help: 'its text; without it, or with -, it is read from stdin', optional: true },
  },
  flags: { messageFile: messageFileFlag, force: { short: 'f', help: 'replace a prompt of that name' } },
  examples: ['muster prompt save review "Review the last commit for bugs"'],
  async run({ name, text, messageFile, force }, { call }) {
    if (!force && savedIn(await call('config.get', {}), 'prompts').has(name))
      throw new MusterError(
        'ALREADY_EXISTS',
        `There is a prompt named "${name}". Pass --force to replace it.`,
      );
    const value = (await messageText(text, messageFile)).replaceAll('\r\n', '\n').trim();
    if (!value) throw new MusterError('INVALID_INPUT', 'The prompt is empty.');
    await call('config.set', { edits: [{ key: ['prompts', name], value }] });
    return done(`Saved the prompt "${name}". Send it with --prompt.`, { name });
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Delete a saved prompt',
  arguments: nameArgument,
  examples: ['muster prompt remove review'],
  async run({ name }, { call }) {
    const text = named(savedIn(await call('config.get', {}), 'prompts'), 'prompt', name);
    await call('config.set', { edits: [{ key: ['prompts', name], value: null }] });
    return done(`Deleted the prompt "${name}".`, { name, text });
  },
});

export const promptFamily: Family = {
  name: 'prompt',
  summary: 'Keep prompts to send with --prompt',
  verbs: [lister('prompts', 'Add one with "muster prompt save NAME TEXT".'), show, save, remove],
};

export const presetFamily: Family = {
  name: 'preset',
  summary: 'See the presets that --preset takes',
  verbs: [lister('presets', 'Add one in Settings, or with "muster config set presets.NAME.tool TOOL".')],
};
