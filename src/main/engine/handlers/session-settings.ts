import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { wrapCommand } from '../../agents/command-line.ts';
import { chooseTool, requireTool } from '../../agents/tools.ts';
import { accountsOf } from '../../config/accounts.ts';
import { checkParent } from '../../registry/family.ts';
import { findSession } from '../../registry/find-session.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { callerOf, localSession, refuseAgent } from '../../sessions/caller.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import { channelsFor } from '../../sessions/new-session.ts';
import type { EngineParts, Handlers } from './handler.ts';

export function sessionSettings(parts: EngineParts): Handlers<'session.set' | 'session.current'> {
  const { registry, config, lifecycle, view } = parts;

  function changesFor(session: SessionRecord, input: ParsedInput<'session.set'>): Partial<SessionRecord> {
    const changes: Partial<SessionRecord> = {};
    for (const key of ['model', 'wrapper', 'notes', 'color'] as const) {
      if (input[key] !== undefined) changes[key] = input[key] || undefined;
    }
    wrapCommand('', changes.wrapper);
    if (input.path) changes.path = requireFolder(input.path);
    if (input.extraArgs) changes.extraArgs = input.extraArgs.length > 0 ? input.extraArgs : undefined;
    if (input.pin !== undefined) changes.pin = input.pin ?? undefined;
    if (input.silent !== undefined) changes.isSilent = input.silent || undefined;
    if (input.carriesOn !== undefined) changes.carriesOn = input.carriesOn;
    if (input.command)
      Object.assign(changes, { command: undefined }, chooseTool(config.current, input.command));

    const isNewTool = changes.tool !== undefined && changes.tool !== session.tool;
    if (input.channels || isNewTool)
      changes.channels = channelsFor(
        requireTool(config.current, changes.tool ?? session.tool),
        input.channels,
      );
    if (isNewTool || input.conversationId !== undefined) {
      if (session.launch) {
        throw new MusterError(
          'INVALID_OPERATION',
          `"${session.title}" is running, so its tool and conversation are fixed. Stop it first.`,
        );
      }
      changes.conversation = input.conversationId
        ? { id: input.conversationId, folder: '', hasHistory: true }
        : undefined;
      changes.forkedFrom = undefined;
      if (isNewTool && !accountsOf(config.current, changes.tool ?? '').has(session.account ?? ''))
        changes.account = undefined;
    }
    if (input.parent !== undefined) {
      const parent = input.parent === null ? undefined : findSession(registry, input.parent);
      if (parent) checkParent(registry, session.id, parent);
      changes.parentId = parent?.id;
    }
    return changes;
  }

  return {
    'session.set': (input, { caller }) =>
      lifecycle.exclusively(findSession(registry, input.session).id, async (session) => {
        if (input.channels) await refuseAgent(parts, caller, 'give a session a channel');
        registry.changeSession(session.id, changesFor(session, input));
        return view(session.id);
      }),

    'session.current': async (_input, { caller }) => {
      const own = localSession(await callerOf(parts, caller));
      if (own) return view(own.id);
      throw new MusterError(
        'NOT_FOUND',
        'This command does not run inside a session. Name one: "muster list" shows them.',
      );
    },
  };
}
