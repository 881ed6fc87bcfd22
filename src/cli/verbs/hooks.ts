import { table } from '../output/table.ts';
import { done } from '../output/text.ts';
import { verb } from '../verb.ts';

const NONE = "Muster keeps nothing among any agent's files.";

export const hooksStatus = verb({
  name: 'status',
  summary: 'List the hook folders that Muster has added',
  details:
    'Gemini CLI takes no hooks at launch, so starting a Gemini session adds the extension muster-status. ' +
    'It does nothing outside Muster. Other agents get their hooks at launch, and nothing is added for them.',
  examples: ['muster hooks status'],
  async run(_, { call }) {
    const folders = await call('hooks.list', {});
    return {
      json: () => ({ success: true, folders }),
      text: () => (folders.length > 0 ? table(folders.map(({ tool, path }) => [tool, path])) : NONE),
    };
  },
});

export const removeHooks = verb({
  name: 'remove',
  summary: 'Delete the hook folders that Muster has added',
  details:
    'The next Gemini session adds its folder again, unless config.toml has hooks_enabled = false under [gemini]. ' +
    'Muster then goes by the window title, the screen and the transcript.',
  examples: ['muster hooks remove'],
  async run(_, { call }) {
    const removed = await call('hooks.remove', {});
    const sentences = removed.map(
      ({ tool, path }) =>
        `Removed ${path}. To keep it from coming back, set hooks_enabled = false under [${tool}] in config.toml.`,
    );
    return done(sentences.join(' ') || NONE, { removed });
  },
});
