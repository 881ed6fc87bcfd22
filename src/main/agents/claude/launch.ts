import { randomUUID } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { MusterError } from '../../../shared/errors.ts';
import { expandHome, parseJson, readTextFile } from '../../system/files.ts';
import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { hasFlag, positionsOfFlags, valueOfFlag } from '../flags.ts';
import { installByContent } from '../mcp.ts';
import { installSkill } from '../skill.ts';
import { ASK_FIRST_ARGS, askingPermissions, bypassArgs } from './ask-first.ts';
import { HOOK_EVENTS } from './hooks.ts';
import { mcpArgs } from './mcp.ts';
import { gaugeSettings } from './status-line.ts';

const NAMING_FLAGS = ['--resume', '-r', '--session-id', '--from-pr'];
const CHOOSING_FLAGS = ['--continue', '-c'];

const settingsSchema = z.looseObject({
  hooks: z.record(z.string(), z.array(z.unknown())).default({}),
  permissions: z.looseObject({ allow: z.array(z.string()).optional() }).optional(),
  disabledMcpjsonServers: z.array(z.string()).optional(),
});

/** Only the last `--settings` counts, so one that the user passes is folded into ours. */
function usersSettings({ userArgs, cwd }: LaunchRequest): z.infer<typeof settingsSchema> {
  const value = valueOfFlag(userArgs, '--settings') ?? '{}';
  const text = value.trimStart().startsWith('{') ? value : readTextFile(resolve(cwd, expandHome(value)));
  const settings = settingsSchema.safeParse(parseJson(text ?? '')).data;
  if (settings) return settings;
  throw new MusterError(
    'INVALID_INPUT',
    `--settings ${value} is missing or is not valid settings JSON. Fix or drop it.`,
  );
}

function settingsArgs(request: LaunchRequest): string[] {
  const { hookCommand, askFirst, mcpServers = [] } = request;
  if (!hookCommand && !askFirst && mcpServers.length === 0) return [];
  const settings = usersSettings(request);
  if (askFirst) settings.permissions = { ...askingPermissions(askFirst, settings.permissions) };
  const ours = { hooks: [{ type: 'command', command: hookCommand }] };
  for (const event of hookCommand ? HOOK_EVENTS : [])
    settings.hooks[event] = [...(settings.hooks[event] ?? []), ours];
  if (hookCommand) {
    const gauges = gaugeSettings(request, settings.statusLine);
    settings.statusLine = gauges.statusLine;
    settings.hooks.Stop?.push(...gauges.onStop);
  }
  // Otherwise Claude Code asks about the project's entry of that name. To approve it would trust whatever it becomes.
  for (const { name } of mcpServers) (settings.disabledMcpjsonServers ??= []).push(name);
  return [
    '--settings',
    installByContent(request.installFile, 'claude-settings.json', JSON.stringify(settings)),
  ];
}

/** A plugin is the one way to add a skill for a single launch. */
function skillArgs(request: LaunchRequest): string[] {
  if (!request.teamwork) return [];
  installSkill(request, 'claude-plugin/skills');
  const manifest = request.installFile('claude-plugin/.claude-plugin/plugin.json', '{ "name": "muster" }\n');
  return ['--plugin-dir', dirname(dirname(manifest))];
}

function conversationArgs({ conversation, userArgs }: LaunchRequest): LaunchAdditions {
  const conversationId = randomUUID();
  const chosen = ['--session-id', conversationId];
  if (conversation.kind === 'new')
    return hasFlag(userArgs, ...NAMING_FLAGS, ...CHOOSING_FLAGS)
      ? { args: [] }
      : { args: chosen, conversationId };
  // The user's flags said how the session began. `--continue` would win over an id, and open the folder's newest.
  const omittedUserArgs = positionsOfFlags(userArgs, NAMING_FLAGS, [...CHOOSING_FLAGS, '--fork-session']);
  const resume = ['--resume', conversation.id];
  return conversation.kind === 'resume'
    ? { args: resume, omittedUserArgs }
    : { args: [...resume, '--fork-session', ...chosen], omittedUserArgs, conversationId };
}

export function launch(request: LaunchRequest): LaunchAdditions {
  const { args, conversationId, omittedUserArgs = [] } = conversationArgs(request);
  const model = request.model ? ['--model', request.model] : [];
  // Without `--`, a variadic flag of the user's would swallow the task.
  const task = request.task ? ['--', request.task] : [];
  return {
    args: [
      ...model,
      ...(request.askFirst ? ASK_FIRST_ARGS : []),
      ...request.extraFolders.flatMap((folder) => ['--add-dir', folder]),
      ...skillArgs(request),
      ...mcpArgs(request),
      ...settingsArgs(request),
      ...args,
      ...task,
    ],
    conversationId,
    passesTask: true,
    omittedUserArgs: [...omittedUserArgs, ...(request.askFirst ? bypassArgs(request.userArgs) : [])],
  };
}
