import { MusterError } from '../../../shared/errors.ts';
import type { Goal, Settled } from '../../../shared/waiting.ts';
import { outcomeOf } from '../../messaging/goals.ts';
import { adapterOf, callerOf } from '../../sessions/caller.ts';
import { Listeners } from '../../system/listeners.ts';
import type { EngineParts, Handlers, Named, RequestContext } from './handler.ts';

export function waitHandlers(parts: EngineParts): Handlers<Named<'wait'>> {
  const { registry, statuses, messages, mailbox, lifecycle, closing, view } = parts;
  /** Without an id, it may concern any session. */
  const changed = new Listeners<[sessionId?: string]>();
  statuses.changed.add((sessionId) => changed.emit(sessionId));
  messages.changed.add(({ sessionId }) => changed.emit(sessionId));
  registry.changed.add(() => changed.emit());

  const logged = new Listeners();
  statuses.announced.add(() => logged.emit());
  parts.escalations.raised.add(() => logged.emit());

  const interruption = ({ hungUp }: RequestContext): AbortSignal =>
    AbortSignal.any(hungUp ? [closing, hungUp] : [closing]);

  function settled(ids: string[], goal: Goal): Settled[] {
    return ids.flatMap((id): Settled[] => {
      if (!registry.session(id)) return [{ id, outcome: 'removed' }];
      // What it asks is known within a moment.
      if (statuses.get(id)?.question?.isAnnounced === false) return [];
      const session = view(id);
      const outcome = outcomeOf(session, messages.openFor(id), goal);
      return outcome ? [{ id, outcome, session }] : [];
    });
  }

  async function nextSettled(
    ids: string[],
    goal: Goal,
    patienceMs: number,
    signal: AbortSignal,
  ): Promise<Settled[]> {
    let found = settled(ids, goal);
    // Judged as each change happens, since the next message may undo it within moments.
    const settles = (id?: string): boolean => {
      if (found.length === 0 && (!id || ids.includes(id))) found = settled(id ? [id] : ids, goal);
      return found.length > 0;
    };
    if (found.length === 0) await changed.until(settles, patienceMs, signal);
    const ended = found.filter(({ outcome }) => outcome !== 'reached').map(({ id }) => id);
    // A session that is being restarted is stopped for a moment.
    await Promise.allSettled(ended.map((id) => lifecycle.exclusively(id, () => {})));
    return [...found.filter(({ outcome }) => outcome === 'reached'), ...settled(ended, goal)];
  }

  function requireAgents(ids: string[]): void {
    const other = ids
      .flatMap((id) => registry.session(id) ?? [])
      .find((session) => session.launch && !adapterOf(parts, session)?.takesTask);
    if (!other) return;
    throw new MusterError(
      'INVALID_OPERATION',
      `"${other.title}" is no agent, so it never says that it is done. Wait until it is idle instead.`,
    );
  }

  return {
    'wait.sessions': async ({ ids, until, any, patienceMs }, request) => {
      if (until === 'done') requireAgents(ids);
      const sender = await callerOf(parts, request.caller);
      const release =
        sender?.isAgent && sender.session ? mailbox.guards.noteWait(sender.session, ids, any) : undefined;
      const found = await nextSettled(ids, until, patienceMs, interruption(request)).finally(release);
      if (closing.aborted) throw new MusterError('ENGINE_UNAVAILABLE', 'Muster is closing. Try again.');
      return found;
    },

    'wait.events': async ({ after = statuses.events.latest(), patienceMs }, request) => {
      const latest = statuses.events.latest();
      if (after > latest) {
        throw new MusterError(
          'INVALID_INPUT',
          `There is no event ${after}: the latest in this profile is ${latest}. Begin again from 0.`,
        );
      }
      if (after === latest) await logged.until(() => true, patienceMs, interruption(request));
      return { events: statuses.events.after(after), latest: statuses.events.latest() };
    },
  };
}
