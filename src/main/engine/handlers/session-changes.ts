import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import { findSession } from '../../registry/find-session.ts';
import { normalizeGroup, withGroup } from '../../registry/groups.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { deleteKeptOutput } from '../../sessions/kept-output.ts';
import type { StartOptions } from '../../sessions/lifecycle.ts';
import { forkOf, freeTitle, newSession, prepareTask } from '../../sessions/new-session.ts';
import type { EngineParts, Handlers } from './handler.ts';

type Change = 'add' | 'fork' | 'start' | 'stop' | 'restart' | 'rename' | 'archive' | 'remove' | 'move';

export function sessionChanges(parts: EngineParts): Handlers<`session.${Change}`> {
  const { registry, lifecycle, statuses, view } = parts;

  const change = (name: string, job: (session: SessionRecord) => Promise<void> | void): Promise<Session> =>
    lifecycle.exclusively(findSession(registry, name).id, async (session) => {
      await job(session);
      return view(session.id);
    });

  const isRetry = (session: SessionRecord, requestId: string | undefined): boolean =>
    requestId !== undefined && session.launch?.requestId === requestId;

  const freshStart = (session: SessionRecord, fresh: boolean): Partial<SessionRecord> =>
    fresh
      ? {
          conversation: undefined,
          forkedFrom: session.forkedFrom && { sessionId: session.forkedFrom.sessionId },
        }
      : {};

  async function insert(
    make: () => SessionRecord,
    input: Pick<ParsedInput<'session.add'>, 'title' | 'start'>,
    options: StartOptions,
  ): Promise<Session> {
    const earlier =
      options.requestId && registry.data.sessions.find(({ addedBy }) => addedBy === options.requestId);
    if (earlier) return view(earlier.id);
    const session = make();
    const plan = input.start ? await lifecycle.plan(session, options) : undefined;
    const title = input.title ?? freeTitle(parts, session.title);
    registry.change({
      groups: withGroup(registry.data.groups, session.group),
      sessions: [...registry.data.sessions, { ...session, title, addedBy: options.requestId }],
    });
    return change(session.id, (added) => plan && lifecycle.start(added, options, plan));
  }

  return {
    'session.add': (input, { requestId }) =>
      insert(() => newSession(parts, input), input, { requestId, callerEnv: input.callerEnv }),

    'session.fork': (input, { requestId }) =>
      insert(
        () => forkOf(parts, findSession(registry, input.session), input),
        { ...input, start: true },
        { requestId, callerEnv: input.callerEnv },
      ),

    'session.start': (input, { requestId }) =>
      change(input.session, async (session) => {
        if (isRetry(session, requestId)) return;
        if (session.launch) {
          throw new MusterError(
            'INVALID_OPERATION',
            `"${session.title}" is already running. To start it anew, restart it.`,
          );
        }
        const task = prepareTask(parts, session.tool, input) ?? session.task;
        await lifecycle.start(session, {
          requestId,
          callerEnv: input.callerEnv,
          changes: { task, ...freshStart(session, input.fresh) },
        });
      }),

    'session.stop': (input) => change(input.session, (session) => lifecycle.stop(session)),

    'session.restart': (input, { requestId }) =>
      change(input.session, async (session) => {
        if (isRetry(session, requestId)) return;
        const options = { requestId, callerEnv: input.callerEnv, changes: freshStart(session, input.fresh) };
        // What could not be started again is not stopped.
        await lifecycle.plan(session, options);
        await lifecycle.stop(session);
        await lifecycle.start(registry.session(session.id) ?? session, options);
      }),

    'session.rename': ({ session, title }) =>
      change(session, ({ id }) => registry.changeSession(id, { title })),

    'session.archive': (input) =>
      change(input.session, async (session) => {
        if (input.archived) await lifecycle.stop(session);
        registry.changeSession(session.id, {
          archivedAt: input.archived ? (session.archivedAt ?? Date.now()) : undefined,
        });
      }),

    'session.remove': ({ session: name, force }) =>
      lifecycle.exclusively(findSession(registry, name).id, async (session) => {
        if (session.launch && !force) {
          throw new MusterError(
            'INVALID_OPERATION',
            `"${session.title}" is still running. Stop it first, or pass --force.`,
          );
        }
        if (session.launch) await lifecycle.stop(session);
        const removed = view(session.id);
        registry.change({ sessions: registry.data.sessions.filter(({ id }) => id !== session.id) });
        void registry.saved().then(
          () => {
            lifecycle.forget(session.id);
            statuses.forget(session.id);
            return deleteKeptOutput(parts, session.id);
          },
          () => {},
        );
        return removed;
      }),

    'session.move': (input) => {
      const session = findSession(registry, input.session);
      const group = normalizeGroup(input.group);
      const others = registry.data.sessions.filter(({ id }) => id !== session.id);
      const before = input.before === undefined ? undefined : findSession(registry, input.before);
      const index = before
        ? (before === session ? registry.data.sessions : others).indexOf(before)
        : others.length;
      registry.change({
        groups: withGroup(registry.data.groups, group),
        sessions: others.toSpliced(index, 0, { ...session, group }),
      });
      return view(session.id);
    },
  };
}
