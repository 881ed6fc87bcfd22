import { count } from '../../../shared/numbers.ts';
import type { Session } from '../../../shared/session.ts';
import type { Settled } from '../../../shared/waiting.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { activityTable, outcomeTable } from '../../output/session-text.ts';
import { plain } from '../../output/text.ts';
import { type Context, NOTHING_MORE, type Report, verb } from '../../verb.ts';

const PATIENCE_MS = 60_000;

type Read = () => Promise<Session[]>;

function changeReport(event: string, child: Session): Report {
  const json = (): object => ({ event, ...sessionJson(child) });
  if (event === 'removed') return { json, text: () => plain(`removed  ${child.title}`) };
  // A DONE line can come just ahead of the turn's end, which has a line of its own.
  return { json, text: () => (event === 'done' && child.state === 'working' ? '' : outcomeTable([child])) };
}

/** Prints each child, and then each change. `ended` resolves when nobody reads any more. */
async function printChanges(
  { subscribe, emit }: Context,
  parentId: string,
  read: Read,
): Promise<{ ended: Promise<void> }> {
  const known = new Map<string, Session>();
  let end = (): void => {};
  let fail = (_error: unknown): void => {};
  const ended = new Promise<void>((resolve, reject) => ([end, fail] = [resolve, reject]));
  const print = (event: string, child: Session): void => void (emit(changeReport(event, child)) || end());

  function drop(isGone: (id: string) => boolean): void {
    for (const child of known.values())
      if (isGone(child.id) && known.delete(child.id)) print('removed', child);
  }

  function note(child: Session, ifNew = 'added'): void {
    if (child.parentId !== parentId || child.archivedAt) return drop((id) => id === child.id);
    const before = known.get(child.id);
    known.set(child.id, child);
    if (!before) return print(ifNew, child);
    const isNewlyDone =
      child.completion && JSON.stringify(child.completion) !== JSON.stringify(before.completion);
    if (isNewlyDone || child.state !== before.state) print(isNewlyDone ? 'done' : 'status', child);
  }

  async function reread(ifNew: string): Promise<void> {
    const now = await read();
    drop((id) => !now.some((child) => child.id === id));
    for (const child of now) note(child, ifNew);
  }

  await reread('snapshot');
  await subscribe({
    onPush(push) {
      if (push.type !== 'patch') return;
      const { sessions = [], order } = push.patch;
      for (const session of sessions) note(session);
      if (order) drop((id) => !order.includes(id));
    },
    onResumed: () => void reread('added').catch(fail),
    onLost: fail,
  });
  await reread('added');
  return { ended };
}

/** Children that are added meanwhile are waited for too. One that is no agent has nothing to declare. */
async function untilAllSettled({ call }: Context, read: Read): Promise<Report> {
  const agents = new Set(
    (await call('tool.list', {})).flatMap(({ name, takesTask }) => (takesTask ? name : [])),
  );
  const settled = new Map<string, Settled>();
  for (;;) {
    const ids = (await read())
      .filter(({ id, tool }) => agents.has(tool) && !settled.has(id))
      .map(({ id }) => id);
    if (ids.length === 0) break;
    for (const one of await call('wait.sessions', { ids, until: 'done', patienceMs: PATIENCE_MS }))
      settled.set(one.id, one);
  }
  const ok = [...settled.values()].filter(
    ({ outcome, session }) => outcome === 'reached' && session.completion?.status === 'ok',
  ).length;
  return {
    json: () => ({ event: 'complete', success: ok === settled.size, ok, total: settled.size }),
    text: () => `${ok} of ${count(settled.size, 'agent')} ended with status=ok.`,
    failed: ok < settled.size,
  };
}

export const children = verb({
  name: 'children',
  summary: "List a session's children, with what each does or last said",
  details:
    'When it follows them, --json prints one object a line, whose event is snapshot, added, status, done, removed or complete.',
  arguments: { session: ownSessionArgument },
  flags: {
    follow: { short: 'f', help: 'go on to print each change' },
    untilDone: {
      help: 'follow until each agent among them is done, has failed or has stopped; exit with 1 unless all were ok',
    },
  },
  quiet: 'their ids',
  examples: ['muster session children', 'muster session children api --until-done --json'],
  streams: ({ follow, untilDone }) => Boolean(follow ?? untilDone),
  async run({ session, follow, untilDone }, context) {
    const parent = await context.call('session.get', { session: ownSessionRef(session) });
    const read: Read = async () =>
      (await context.call('session.list', {})).filter(({ parentId }) => parentId === parent.id);
    if (follow ?? untilDone) {
      const { ended } = await printChanges(context, parent.id, read);
      return Promise.race([
        ended.then(() => NOTHING_MORE),
        ...(untilDone ? [untilAllSettled(context, read)] : []),
      ]);
    }
    const found = await read();
    return {
      json: () => found.map(sessionJson),
      text: () => (found.length > 0 ? activityTable(found) : plain(`"${parent.title}" has no children.`)),
      quiet: found.map(({ id }) => id).join('\n'),
    };
  },
});
