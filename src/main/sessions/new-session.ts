import { randomBytes } from 'node:crypto';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import type { ParsedInput } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { isWithinGroup } from '../../shared/group.ts';
import type { Adapter } from '../agents/adapter.ts';
import { wrapCommand } from '../agents/command-line.ts';
import { withDoneInstruction } from '../agents/sentinel.ts';
import { oneLine } from '../agents/text.ts';
import { chooseTool, requireTool } from '../agents/tools.ts';
import { accountsOf, requireAccount } from '../config/accounts.ts';
import { checkParent } from '../registry/family.ts';
import { normalizeGroup } from '../registry/groups.ts';
import type { SessionRecord } from '../registry/records.ts';
import { requireFolder } from './launch-plan.ts';
import type { Services } from './services.ts';

export function identity(): Pick<SessionRecord, 'id' | 'createdAt' | 'hasStarted'> {
  const createdAt = Date.now();
  return {
    id: `${randomBytes(4).toString('hex')}-${Math.floor(createdAt / 1000)}`,
    createdAt,
    hasStarted: false,
  };
}

type LaunchSettings = Pick<
  SessionRecord,
  'tool' | 'command' | 'model' | 'extraArgs' | 'wrapper' | 'env' | 'envFile' | 'account'
>;

/** How a session is run: what is chosen when it is added, and what a fork keeps. */
function launchSettings(from: LaunchSettings): LaunchSettings {
  const { tool, command, model, extraArgs, wrapper, env, envFile, account } = from;
  return { tool, command, model, extraArgs, wrapper, env, envFile, account };
}

export function freeTitle({ registry }: Services, wanted: string): string {
  const taken = new Set(registry.data.sessions.map(({ title }) => title));
  let title = wanted;
  for (let number = 2; taken.has(title); number++) title = `${wanted} (${number})`;
  return title;
}

/** The nearest default folder: the group's, then those of the groups above, then the general one. */
function defaultFolder({ registry, config }: Services, group: string): string | undefined {
  const candidates = [
    ...registry.data.groups.map(({ path, defaultPath }) => ({ path, folder: defaultPath })),
    ...Object.entries(config.current.groups).map(([path, settings]) => ({
      path,
      folder: settings?.default_path,
    })),
  ].filter(({ path, folder }) => folder && isWithinGroup(group, path));
  return candidates.sort((a, b) => b.path.length - a.path.length)[0]?.folder ?? config.current.default_path;
}

/** A first task as the agent gets it. */
export function prepareTask(
  { config }: Services,
  { tool: toolName, command }: Pick<SessionRecord, 'tool' | 'command'>,
  { task, assertDone }: { task?: string; assertDone?: boolean },
): string | undefined {
  if (!task?.trim()) return undefined;
  const tool = requireTool(config.current, toolName);
  if (!tool.takesTask) {
    throw new MusterError(
      'INVALID_OPERATION',
      `${command ? `The command "${oneLine(command)}"` : tool.label} cannot be given a task, as Muster cannot tell when its prompt is up. ` +
        'Choose an agent, or a tool from config.toml that has prompt_patterns.',
    );
  }
  return (assertDone ?? tool.assertsDone) ? withDoneInstruction(task) : task;
}

/** A fork does not get them: two sessions would take each other's messages. */
export function channelsFor(adapter: Adapter, channels: string[] = []): string[] | undefined {
  if (channels.length === 0) return undefined;
  if (adapter.channelArgs) return [...new Set(channels)];
  throw new MusterError(
    'INVALID_OPERATION',
    `${adapter.label} has no channel plugins. "muster chat add" connects any agent with Telegram or Slack.`,
  );
}

/** A record that is not yet in the registry. Its title is made unique when it gets there, unless the user chose it. */
export function newSession(
  services: Services,
  input: ParsedInput<'session.add'>,
  parent: SessionRecord | undefined,
): SessionRecord {
  if (parent) checkParent(services.registry, undefined, parent);
  const { model, wrapper, conversationId } = input;
  const group = normalizeGroup(input.group ?? parent?.group ?? '');
  const path = requireFolder(input.path ?? defaultFolder(services, group) ?? input.cwd ?? homedir());
  const { tool, command } = chooseTool(services.config.current, input.command);
  const adapter = requireTool(services.config.current, tool);
  wrapCommand('', wrapper);
  // A child works on its parent's code, so it stays in that account.
  const hasParents = accountsOf(services.config.current, tool).has(parent?.account ?? '');
  const account = input.account ?? (hasParents ? parent?.account : undefined);
  if (account) requireAccount(services.config.current, adapter, account);
  if ((conversationId || model) && !adapter.conversations) {
    const lacks = conversationId ? 'conversations to resume' : 'model to choose';
    throw new MusterError(
      'INVALID_OPERATION',
      `${adapter.label} has no ${lacks}. Choose an agent, or pass an extra argument.`,
    );
  }
  const conversation = conversationId ? { id: conversationId, folder: '', hasHistory: true } : undefined;
  return {
    ...identity(),
    ...launchSettings({ ...input, tool, command, account }),
    path,
    group,
    title: input.title ?? (oneLine(basename(path), 100) || path),
    channels: channelsFor(adapter, input.channels),
    parentId: parent?.id,
    isSilent: input.silent || undefined,
    ...(input.forksConversation ? { forkedFrom: { conversation } } : { conversation }),
  };
}

export function forkOf(
  services: Services,
  parent: SessionRecord,
  input: ParsedInput<'session.fork'>,
): SessionRecord {
  const adapter = requireTool(services.config.current, parent.tool);
  if (!adapter.canFork) {
    throw new MusterError(
      'INVALID_OPERATION',
      `${adapter.label} keeps no conversation that could be forked. Add a new session instead.`,
    );
  }
  const conversation = parent.conversation?.hasHistory
    ? parent.conversation
    : parent.forkedFrom?.conversation;
  if (!conversation) {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${parent.title}" has no conversation yet. Fork it after its first reply.`,
    );
  }
  return {
    ...identity(),
    ...launchSettings(parent),
    path: parent.path,
    title: input.title ?? `${parent.title} fork`,
    group: input.group === undefined ? parent.group : normalizeGroup(input.group),
    forkedFrom: { sessionId: parent.id, conversation },
  };
}
