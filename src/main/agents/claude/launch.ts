import { createHash, randomUUID } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { MusterError } from '../../../shared/errors.ts';
import { expandHome, parseJson, readTextFile } from '../../system/files.ts';
import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { hasFlag, valueOfFlag } from '../flags.ts';
import { installSkill } from '../skill.ts';
import { HOOK_EVENTS } from './hooks.ts';

const settingsSchema = z.looseObject({ hooks: z.record(z.string(), z.array(z.unknown())).default({}) });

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

function hookArgs(request: LaunchRequest): string[] {
  if (!request.hookCommand) return [];
  const settings = usersSettings(request);
  const ours = { hooks: [{ type: 'command', command: request.hookCommand }] };
  for (const event of HOOK_EVENTS) settings.hooks[event] = [...(settings.hooks[event] ?? []), ours];
  const content = JSON.stringify(settings);
  const name = `claude-settings-${createHash('sha256').update(content).digest('hex').slice(0, 12)}.json`;
  return ['--settings', request.installFile(name, content)];
}

/** A plugin is the one way to add a skill for a single launch. */
function skillArgs(request: LaunchRequest): string[] {
  if (!request.teamwork) return [];
  installSkill(request, 'claude-plugin/skills');
  const manifest = request.installFile('claude-plugin/.claude-plugin/plugin.json', '{ "name": "muster" }\n');
  return ['--plugin-dir', dirname(dirname(manifest))];
}

function conversationArgs({ conversation, userArgs }: LaunchRequest): LaunchAdditions {
  if (conversation.kind === 'resume') return { args: ['--resume', conversation.id] };
  const conversationId = randomUUID();
  const chosen = ['--session-id', conversationId];
  if (conversation.kind === 'fork') {
    return { args: ['--resume', conversation.id, '--fork-session', ...chosen], conversationId };
  }
  const userChooses = hasFlag(userArgs, '--resume', '-r', '--continue', '-c', '--session-id');
  return userChooses ? { args: [] } : { args: chosen, conversationId };
}

export function launch(request: LaunchRequest): LaunchAdditions {
  const { args, conversationId } = conversationArgs(request);
  const model = request.model ? ['--model', request.model] : [];
  // Without `--`, a variadic flag of the user's would swallow the task.
  const task = request.task ? ['--', request.task] : [];
  return {
    args: [
      ...model,
      ...request.extraFolders.flatMap((folder) => ['--add-dir', folder]),
      ...skillArgs(request),
      ...hookArgs(request),
      ...args,
      ...task,
    ],
    conversationId,
    passesTask: true,
  };
}
