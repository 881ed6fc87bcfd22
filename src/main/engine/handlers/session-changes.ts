import type { ParsedInput, SessionWithTask } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import { requireNamedAgent } from '../../agents/tools.ts';
import type { NewMessage } from '../../messaging/message-store.ts';
import { findSession } from '../../registry/find-session.ts';
import { moveSession, withGroup } from '../../registry/groups.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { inheritsAskFirst } from '../../sessions/ask-first.ts';
import { callerOf, localSession, refuseAgent, type Sender } from '../../sessions/caller.ts';
import { dropSession } from '../../sessions/drop-session.ts';
import type { StartOptions } from '../../sessions/lifecycle.ts';
import { forkOf, freeTitle, newSession, prepareTask } from '../../sessions/new-session.ts';
import { restartAfterTurn, restartNow } from '../../sessions/restart.ts';
import { settleWorktree } from '../../worktrees/records.ts';
import { type EngineParts, type Handlers, messageIdOf, type RequestContext } from './handler.ts';
import { attachingServers, serversOfFork } from './mcp.ts';
import { placeSession } from './worktrees.ts';

type TaskInput = Pick<ParsedInput<'session.start'>, 'task' | 'assertDone' | 'replyTimeoutMs'>;
type Change =
  | 'add'
  | 'fork'
  | 'start'
  | 'stop'
  | 'restart'
  | 'restartAfterTurn'
  | 'rename'
  | 'archive'
  | 'remove'
  | 'move';

export function sessionChanges(parts: EngineParts): Handlers<`session.${Change}`> {
  const { registry, lifecycle, startQueue, messages, mailbox, view } = parts;

  const change = (name: string, job: (session: SessionRecord) => Promise<void> | void): Promise<Session> =>
    lifecycle.exclusively(findSession(registry, name).id, async (session) => {
      await job(session);
      return view(session.id);
    });

  /** A change that would be refused does not cost the user a running agent. */
  async function stopToChange(session: SessionRecord): Promise<void> {
    if (session.launch) await registry.proveWritable();
    await lifecycle.stop(session);
  }

  const isRetry = (session: SessionRecord, requestId: string | undefined): boolean =>
    requestId !== undefined && (session.launch ?? session.queued)?.requestId === requestId;

  const freshStart = (session: SessionRecord, fresh: boolean): Partial<SessionRecord> =>
    fresh
      ? {
          conversation: undefined,
          forkedFrom: session.forkedFrom && { sessionId: session.forkedFrom.sessionId },
        }
      : {};

  /** The first task of a request as a message, checked but not yet queued. */
  function taskFor(
    session: SessionRecord,
    input: TaskInput,
    sender: Sender | undefined,
    request: RequestContext,
  ): NewMessage | undefined {
    const text = prepareTask(parts, session, input);
    if (!text) return undefined;
    const { replyTimeoutMs: timeoutMs } = input;
    return mailbox.prepare(session, {
      id: messageIdOf(request),
      kind: 'task',
      text,
      sender,
      timeoutMs,
      awaited: timeoutMs ? 'reply' : undefined,
    });
  }

  function withTask(session: Session, taskId: string | undefined): SessionWithTask {
    const task = taskId && messages.get(taskId);
    return task ? { ...session, task: mailbox.view(task) } : session;
  }

  const addedBy = ({ requestId }: RequestContext): SessionRecord | undefined =>
    requestId ? registry.data.sessions.find((session) => session.addedBy === requestId) : undefined;

  async function insert(
    session: SessionRecord,
    input: Pick<ParsedInput<'session.add'>, 'title' | 'start'>,
    options: StartOptions,
  ): Promise<Session> {
    const plan = input.start ? await lifecycle.plan(session, options) : undefined;
    const title = input.title ?? freeTitle(parts, session.title);
    // Queued from the first write on, so that a crash before its start leaves it to the next engine.
    const queued = plan && { at: Date.now(), isCapped: true, requestId: options.requestId };
    if (options.task) messages.add(options.task);
    registry.change({
      groups: withGroup(registry.data.groups, session.group),
      sessions: [...registry.data.sessions, { ...session, title, queued, addedBy: options.requestId }],
    });
    settleWorktree(registry, session.path);
    return change(session.id, (added) => plan && startQueue.request(added, options, plan, true));
  }

  return {
    'session.add': async (input, request) => {
      const earlier = addedBy(request);
      if (earlier) return withTask(view(earlier.id), messageIdOf(request));
      if (request.caller?.isAgent) requireNamedAgent(parts.config.current, input.command);
      if (input.channels?.length) await refuseAgent(parts, request.caller, 'give a session a channel');
      const sender = await callerOf(parts, request.caller);
      const parent = input.parent
        ? findSession(registry, input.parent)
        : input.parent === null
          ? undefined
          : localSession(sender);
      const session = {
        ...newSession(parts, input, parent),
        asksFirst: inheritsAskFirst(parts, parent, sender?.session),
      };
      // An attempt that a crash cut short may have left its task behind, for a session that never came to be.
      const task = taskFor(session, input, sender, request);
      if (task) messages.discard(task.id);
      const options = { requestId: request.requestId, callerEnv: input.callerEnv, task };
      const added = await placeSession(
        parts,
        session,
        input,
        request,
        await attachingServers(parts, input, (placed) => insert(placed, input, options)),
      );
      return withTask(added, task?.id);
    },

    'session.fork': async (input, request) => {
      const earlier = addedBy(request);
      if (earlier) return view(earlier.id);
      const parent = findSession(registry, input.session);
      const fork = {
        ...forkOf(parts, parent, input),
        asksFirst: inheritsAskFirst(parts, parent, (await callerOf(parts, request.caller))?.session),
        mcps: await serversOfFork(parts, parent, !!input.worktree),
      };
      const options = { requestId: request.requestId, callerEnv: input.callerEnv };
      return placeSession(parts, fork, input, request, (placed) =>
        insert(placed, { ...input, start: true }, options),
      );
    },

    'session.start': async (input, request) => {
      const { requestId } = request;
      const sender = await callerOf(parts, request.caller);
      let taskId = requestId && messageIdOf(request);
      const started = await change(input.session, async (session) => {
        if (isRetry(session, requestId)) return;
        if (session.launch ?? session.queued) {
          const state = session.launch
            ? 'already running. To start it anew, restart it'
            : 'queued, and starts as soon as there is room';
          throw new MusterError('INVALID_OPERATION', `"${session.title}" is ${state}.`);
        }
        const task = taskFor(session, input, sender, request);
        const options = {
          requestId,
          task,
          callerEnv: input.callerEnv,
          changes: freshStart(session, input.fresh),
        };
        const plan = await lifecycle.plan(session, options);
        // The task of a start that is refused must not go with the next one.
        if (task) await registry.proveWritable();
        taskId = task && messages.add(task).id;
        await startQueue.request(session, options, plan, true);
      });
      return withTask(started, taskId);
    },

    'session.stop': (input) => change(input.session, (session) => lifecycle.stop(session)),

    'session.restart': (input, { requestId }) =>
      change(input.session, async (session) => {
        if (isRetry(session, requestId)) return;
        const env = input.env && { env: { ...session.env, ...input.env } };
        const changes = { ...freshStart(session, input.fresh), ...env };
        await restartNow(parts, session, { requestId, callerEnv: input.callerEnv, changes });
      }),

    'session.restartAfterTurn': ({ session }) => restartAfterTurn(parts, findSession(registry, session).id),

    'session.rename': ({ session, title }) =>
      change(session, ({ id }) => registry.changeSession(id, { title })),

    'session.archive': (input) =>
      change(input.session, async (session) => {
        if (input.archived) await stopToChange(session);
        registry.changeSession(session.id, {
          archivedAt: input.archived ? (session.archivedAt ?? Date.now()) : undefined,
        });
      }),

    'session.remove': ({ session: name, force }) =>
      lifecycle.exclusively(findSession(registry, name).id, async (session) => {
        if (session.launch && !force) {
          throw new AdvisedError('INVALID_OPERATION', `"${session.title}" is still running.`, {
            command: 'Stop it first, or pass --force.',
            window: 'Stop it first.',
          });
        }
        if (session.launch) await stopToChange(session);
        const removed = view(session.id);
        dropSession(parts, session.id);
        return removed;
      }),

    'session.move': (input) => {
      const session = findSession(registry, input.session);
      const before = input.before === undefined ? undefined : findSession(registry, input.before);
      registry.change(moveSession(registry.data, session, input.group, before?.id));
      return view(session.id);
    },
  };
}
