import { pathToFileURL } from 'node:url';
import { applyEdits, type JSONPath, modify, parse, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import additionsPlugin from '../../../../resources/opencode/additions.mjs?raw';
import askFirstPlugin from '../../../../resources/opencode/ask-first.mjs?raw';
// oxlint-disable-next-line import/default -- this is the file's text, not its exports
import spoolModule from '../../../../resources/opencode/spool.mjs?raw';
import turnsPlugin from '../../../../resources/opencode/turns.mjs?raw';
import viewPlugin from '../../../../resources/opencode/view.mjs?raw';
import { MusterError } from '../../../shared/errors.ts';
import type { Environment } from '../../system/environment.ts';
import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { hasFlag, positionsOfFlags } from '../flags.ts';
import { installSkill } from '../skill.ts';
import { mcp } from './mcp.ts';

/** Names the variables that the plugins take out of the environment once they are loaded. */
export const STARTUP_VARIABLES = 'MUSTER_OPENCODE_VARIABLES';

/** Before it loads any plugin, OpenCode tries to install a package. Offline, npm's retries take over a minute. */
const IMPATIENT_NPM = { npm_config_fetch_retries: '0', npm_config_fetch_timeout: '10000' };

const SUBCOMMAND =
  /^(acp|agent|attach|auth|db|debug|export|github|import|mcp|models|plug|plugin|pr|providers|run|serve|session|stats|upgrade|web)$/;
const VALUED_OPENINGS = ['--session', '-s', '--prompt'];

const configSchema = z.object({ plugin: z.array(z.unknown()).optional() });
const serversSchema = z.object({ mcp: z.object({}).optional() });

type Addition = [path: JSONPath, value: unknown];

/** The user's text is edited, not rewritten: it may hold comments, and references that OpenCode fills in first. */
function withValue(config: string, [path, value]: Addition): string {
  const parseable = config.replace(/\{(env|file):[^}]+\}/g, (reference) => '1'.repeat(reference.length));
  const errors: ParseError[] = [];
  const content: unknown = parse(parseable, errors, { allowTrailingComma: true });
  const parsed = configSchema.safeParse(content).data;
  const hasRoom = path[0] !== 'mcp' || serversSchema.safeParse(content).success;
  if (parsed && hasRoom && errors.length === 0) return applyEdits(config, modify(parseable, path, value, {}));
  throw new MusterError(
    'INVALID_INPUT',
    'OPENCODE_CONFIG_CONTENT is not a valid OpenCode configuration. Fix or unset it.',
  );
}

export function withAdditions(env: Environment, additions: Addition[]): string {
  return additions.reduce(withValue, env.OPENCODE_CONFIG_CONTENT?.trim() || '{}');
}

function pluginVariables(request: LaunchRequest): Environment {
  const { env, installFile, teamwork, extraFolders: folders } = request;
  const install = (name: string, text: string): string =>
    pathToFileURL(installFile(`opencode/${name}`, text)).href;
  install('spool.mjs', spoolModule);
  const viewConfig = JSON.stringify({ plugin: [install('view.mjs', viewPlugin)] });
  const plugins: unknown[] = [install('turns.mjs', turnsPlugin)];
  const skillFolder = teamwork && installSkill(request);
  if (skillFolder || folders.length > 0)
    plugins.push([install('additions.mjs', additionsPlugin), { skillFolder, folders }]);
  const temporary = Object.entries({
    ...IMPATIENT_NPM,
    OPENCODE_TUI_CONFIG: installFile('opencode/tui.json', viewConfig),
  }).filter(([name]) => !env[name] && !env[name.toUpperCase()]);
  return {
    ...Object.fromEntries(temporary),
    [STARTUP_VARIABLES]: [STARTUP_VARIABLES, ...temporary.map(([name]) => name)].join(' '),
    OPENCODE_CONFIG_CONTENT: withAdditions(
      env,
      plugins.map((plugin) => [['plugin', -1], plugin]),
    ),
  };
}

function askFirstAdditions({ askFirst, installFile }: LaunchRequest): Addition[] {
  if (!askFirst) return [];
  const plugin = pathToFileURL(installFile('opencode/ask-first.mjs', askFirstPlugin)).href;
  return [
    [
      ['plugin', -1],
      [plugin, askFirst],
    ],
  ];
}

function variablesFor(request: LaunchRequest): Environment | undefined {
  const added = request.hookCommand ? pluginVariables(request) : undefined;
  const servers = request.mcpServers?.map((server): Addition => [['mcp', server.name], mcp.toEntry(server)]);
  const additions = [...(servers ?? []), ...askFirstAdditions(request)];
  return additions.length > 0
    ? { ...added, OPENCODE_CONFIG_CONTENT: withAdditions({ ...request.env, ...added }, additions) }
    : added;
}

/** An `@name` at the end holds the file menu open, which would take the Enter. */
export function adjustMessage(text: string): string {
  return /(^|\s)@\S*$/.test(text) ? `${text} ` : text;
}

/** Keeps a task from being run as a command, or from closing OpenCode. */
export function asPrompt(task: string): string {
  if (/^\s*(exit|quit|:q)\s*$/.test(task)) return `"${task.trim()}"`;
  return adjustMessage(task.replace(/\r\n?/g, '\n').replace(/^[/!]/, ' $&'));
}

/** The positions of the user's own flags that say how the first launch begins, with their values. */
function openingArgs(userArgs: string[]): number[] {
  return userArgs.flatMap((arg, at) => {
    if (VALUED_OPENINGS.includes(arg)) return [at, at + 1];
    return hasFlag([arg], ...VALUED_OPENINGS, '--continue', '-c', '--fork') ? [at] : [];
  });
}

function opening(request: LaunchRequest): LaunchAdditions {
  const { conversation, userArgs, model, task } = request;
  const env = variablesFor(request);
  const subcommand = SUBCOMMAND.exec(userArgs[0] ?? '')?.[0];
  if (subcommand && subcommand !== 'run' && subcommand !== 'attach') return { args: [], env };

  // A flag that is given twice becomes a list, which OpenCode does not expect.
  const takesModel = subcommand !== 'attach' && !hasFlag(userArgs, '--model', '-m');
  const args = model && takesModel ? [`--model=${model}`] : [];
  if (conversation.kind !== 'new') {
    args.push('--session', conversation.id, ...(conversation.kind === 'fork' ? ['--fork'] : []));
    return { args, env, omittedUserArgs: openingArgs(userArgs), leavesStartScreen: true };
  }
  // Only the start screen takes --prompt.
  if (task && !subcommand && openingArgs(userArgs).length === 0) {
    return { args: [...args, `--prompt=${asPrompt(task)}`], env, passesTask: true, leavesStartScreen: true };
  }
  return { args, env, leavesStartScreen: hasFlag(userArgs, ...VALUED_OPENINGS, '--fork') };
}

export function launch(request: LaunchRequest): LaunchAdditions {
  const additions = opening(request);
  if (!request.askFirst) return additions;
  // `--pure` would leave out the plugin that asks.
  const bypasses = positionsOfFlags(
    request.userArgs,
    [],
    ['--auto', '--yolo', '--dangerously-skip-permissions', '--pure'],
  );
  return { ...additions, omittedUserArgs: [...(additions.omittedUserArgs ?? []), ...bypasses] };
}
