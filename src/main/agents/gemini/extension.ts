import type { InstalledHooks } from '../adapter.ts';
import { SKILL_INSTRUCTIONS } from '../skill.ts';
import { HOOK_EVENTS } from './hooks.ts';

export const EXTENSION_NAME = 'muster-status';
/** Holds the hook command of one launch. Gemini's redaction of variables spares this prefix. */
export const HOOK_VARIABLE = 'GEMINI_CLI_MUSTER_HOOK';

/** Names the extension's context file. Unlike a skill, that can be left out of the runs that are not Muster's. */
export const CONTEXT_VARIABLE = 'GEMINI_CLI_MUSTER_CONTEXT';
export const CONTEXT_FILE = 'muster.md';

/**
 * Names no path, so it serves every Muster home, and outside a session it runs nothing. `GEMINI_CLI` marks a Gemini
 * that another one started. `printenv` keeps Gemini from putting a variable's value into the command's own text.
 */
const COMMAND = `printenv GEMINI_CLI >/dev/null || eval "$(printenv ${HOOK_VARIABLE})" >/dev/null 2>&1; exit 0`;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const ours = [{ hooks: [{ type: 'command', name: EXTENSION_NAME, command: COMMAND }] }];

export const extension: InstalledHooks = {
  path: `extensions/${EXTENSION_NAME}`,
  files: {
    'hooks/hooks.json': json({ hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, ours])) }),
    [CONTEXT_FILE]: SKILL_INSTRUCTIONS,
    'gemini-extension.json': json({
      name: EXTENSION_NAME,
      version: '1.0.0',
      contextFileName: `\${${CONTEXT_VARIABLE}:-none.md}`,
      description:
        'Tells Muster the state of the sessions that it runs, and does nothing elsewhere. It is safe to delete.',
    }),
  },
};
