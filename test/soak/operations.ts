import { join } from 'node:path';
import { followMessage } from '../../src/client/follow-message.ts';
import type { Message } from '../../src/shared/message.ts';
import type { Dice } from './dice.ts';
import type { Believed, Sent } from './model.ts';
import { inPage, SESSION_ROWS } from './window.ts';
import { commitWork, workIn, writeWork } from './work.ts';
import type { Attempt, World } from './world.ts';

const GROUPS = ['backend', 'backend/api', 'website', 'ops'];
const REPLY_WAIT_MS = 60_000;
const MAX_SAVED = 4;

export interface User {
  world: World;
  dice: Dice;
  /** How many sessions the user keeps. */
  size: number;
  /** Replies that are being waited for meanwhile. */
  waits: Promise<unknown>[];
}

type Operation = (user: User, session: Believed) => Promise<unknown>;

export const promptLog = ({ machine }: World, key: string): string => join(machine.outside, `${key}.log`);

/** The values that a field may have after an attempt to set it. */
const after = <Value>({ outcome }: Attempt<unknown>, before: Value[], wanted: Value): Value[] =>
  outcome === 'accepted' ? [wanted] : outcome === 'unknown' ? [...before, wanted] : before;

/** Stopping cannot be taken back, so even a refusal may have done that much. */
async function stopping<Value>(
  { world }: User,
  session: Believed,
  request: Promise<Attempt<Value>>,
  endsRunning: boolean,
): Promise<Attempt<Value>> {
  const { kills } = world;
  world.model.mayHaveStopped(session);
  const attempt = await request;
  // A tmux server that was killed meanwhile may have taken the new program along.
  if (attempt.outcome === 'accepted' && (!endsRunning || kills === world.kills))
    session.isRunning = [endsRunning];
  return attempt;
}

async function removing(user: User, session: Believed, request: Promise<Attempt<unknown>>): Promise<void> {
  const attempt = await stopping(user, session, request, false);
  session.exists = after(attempt, session.exists, false);
  session.mayBeHalfRemoved ||= attempt.outcome === 'unknown' || !!user.world.cause;
}

export async function add({ world, dice }: User): Promise<void> {
  const { model, kills } = world;
  const title = model.name('agent');
  const task = dice.oneIn(2) ? `work 100ms; say ${model.name('word')}` : undefined;
  const attempt = await world.call('session.add', {
    title,
    task,
    path: world.repo,
    group: dice.pick(GROUPS),
    command: dice.pick(['stand-in', 'reporting']),
    env: { STAND_IN_LOG: promptLog(world, title) },
    worktree: dice.oneIn(3) ? { branch: title } : undefined,
    start: true,
  });
  // One that could not be started is listed as failed.
  const outcome =
    attempt.outcome !== 'accepted' && attempt.error.message.startsWith('Could not start')
      ? 'unknown'
      : attempt.outcome;
  if (outcome === 'unknown') model.mayAppear.add(title);
  const added = attempt.value && model.adopt(attempt.value, title, [true]);
  if (added && kills !== world.kills) model.mayHaveStopped(added);
  const to = added ?? { id: title, key: title, stops: 1 };
  if (task) model.underWay.add({ text: task, to, stopsBefore: 0, outcome, hasDeadline: false });
}

function post(
  { world }: User,
  to: Believed,
  text: string,
  hasDeadline: boolean,
): (attempt: Attempt<unknown>) => void {
  const stopsBefore = to.stops - Number(to.isRunning.includes(false));
  const sent: Sent = { text, to, stopsBefore, hasDeadline, outcome: 'unknown' };
  world.model.underWay.add(sent);
  return ({ outcome }) => void (sent.outcome = outcome);
}

async function awaitReply({ world }: User, message: Message, word: string): Promise<void> {
  const { value } = await world.attempt(
    `the reply ${word} from ${message.sessionId}`,
    () => followMessage(world.machine.sandbox.call, message, { until: 'reply' }),
    // The audit judges how the message ended.
    ['DELIVERY_FAILED', 'NO_REPLY', 'UNCONFIRMED', 'TIMEOUT'],
  );
  if (value && !new RegExp(`\\b${word}$`).test(value.reply ?? ''))
    world.find(`${word} got a reply that is not its own: ${JSON.stringify(value.reply)}`, message.sessionId);
}

const unlessRunning = ({ isRunning }: Believed) =>
  isRunning.includes(false) ? ['DELIVERY_FAILED' as const] : [];

const unlessWhole = ({ mayBeHalfRemoved }: Believed) => (mayBeHalfRemoved ? ['NOT_FOUND' as const] : []);

const onSessions = {
  async send(user, session) {
    const { world, dice } = user;
    const text = `work ${dice.below(400)}ms; say ${world.model.name('word')}`;
    const record = post(user, session, text, false);
    const fair = unlessRunning(session);
    record(
      dice.oneIn(12)
        ? await world.run(['session', 'send', session.id, text, '--no-wait'], fair)
        : await world.call('message.send', { session: session.id, text }, fair),
    );
  },

  async ask(user, session) {
    const { world } = user;
    const word = world.model.name('word');
    const text = `work 100ms; say ${word}`;
    const record = post(user, session, text, true);
    const input = { target: session.id, text, queue: true, timeoutMs: REPLY_WAIT_MS };
    const attempt = await world.call('message.ask', input, unlessRunning(session));
    record(attempt);
    if (attempt.value) user.waits.push(awaitReply(user, attempt.value, word));
  },

  async rename({ world, dice }, session) {
    const title = world.model.name('title');
    const attempt = dice.oneIn(5)
      ? await world.run(['rename', session.id, title])
      : await world.call('session.rename', { session: session.id, title });
    session.title = after(attempt, session.title, title);
  },

  async move({ world, dice }, session) {
    const group = dice.pick(GROUPS)!;
    const attempt = dice.oneIn(5)
      ? await world.run(['group', 'move', session.id, group])
      : await world.call('session.move', { session: session.id, group });
    session.group = after(attempt, session.group, group);
  },

  stop: (user, session) => stopping(user, session, user.world.run(['session', 'stop', session.id]), false),

  restart: (user, session) =>
    stopping(
      user,
      session,
      user.world.call('session.restart', { session: session.id }, unlessWhole(session)),
      true,
    ),

  async start({ world }, session) {
    const { kills } = world;
    const fair = session.isRunning.includes(true) ? ['INVALID_OPERATION' as const] : [];
    const attempt = await world.call('session.start', { session: session.id }, [
      ...fair,
      ...unlessWhole(session),
    ]);
    session.isRunning = attempt.outcome === 'accepted' && kills === world.kills ? [true] : [true, false];
  },

  remove: (user, session) =>
    removing(user, session, user.world.call('session.remove', { session: session.id, force: true })),

  edit: async ({ world, dice }, { worktree }) => writeWork(world, dice, worktree!),
  commit: async ({ world }, { worktree }) => commitWork(world, worktree!),

  finish(user, session) {
    const how = user.dice.pick(['merge', 'squash'] as const);
    const input = { target: session.id, how, force: !user.dice.oneIn(4) };
    return removing(user, session, user.world.call('worktree.finish', input, ['WORK_AT_RISK', 'AGENT_BUSY']));
  },

  discard(user, session) {
    const input = { target: session.id, branch: 'delete' as const, force: !user.dice.oneIn(4) };
    return removing(user, session, user.world.call('worktree.remove', input, ['WORK_AT_RISK', 'AGENT_BUSY']));
  },

  // The app may be killed under the click.
  look: ({ world, dice }) =>
    inPage(world, `${SESSION_ROWS}.at(${dice.below(1000)} % ${SESSION_ROWS}.length)?.click()`).catch(
      () => {},
    ),
} satisfies Record<string, Operation>;

/** Restores the oldest saved work, or gives it up. */
async function tidy({ world, dice }: User): Promise<void> {
  const { model } = world;
  const saved = (await world.call('worktree.list', {})).value?.saved ?? [];
  const oldest = saved.length > MAX_SAVED ? saved.toSorted((a, b) => a.savedAt - b.savedAt)[0] : undefined;
  if (!oldest) return;
  if (dice.oneIn(2)) {
    for (const line of workIn(world, oldest)) model.work.delete(line);
    await world.call('worktree.discardSaved', { saved: oldest.id }, ['NOT_FOUND']);
  } else {
    model.mayAppear.add(oldest.path);
    await world.call('worktree.restore', { saved: oldest.id }, ['NOT_FOUND', 'ALREADY_EXISTS']);
  }
}

const any = (): boolean => true;
const inWorktree = ({ worktree }: Believed): boolean => !!worktree;

/** How often each is chosen, and for which sessions. */
const MIX: [keyof typeof onSessions, number, (session: Believed) => boolean][] = [
  ['send', 26, ({ isRunning }) => isRunning.includes(true)],
  ['ask', 12, any],
  ['rename', 8, any],
  ['move', 8, any],
  ['start', 14, ({ isRunning }) => isRunning.includes(false)],
  ['stop', 2, any],
  ['restart', 2, any],
  ['remove', 1, ({ worktree }) => !worktree],
  ['edit', 10, inWorktree],
  ['commit', 2, inWorktree],
  ['finish', 1, inWorktree],
  ['discard', 1, inWorktree],
  ['look', 3, any],
];
const CHOICES = MIX.flatMap((entry) => Array<typeof entry>(entry[1]).fill(entry));
const LONG_CHOICES = MIX.filter(([name]) => /^(stop|restart|remove|finish|discard)$/.test(name));

/** Does one thing that a user might. A long one has many steps for a fault to come between. */
export async function act(user: User, isLong = false): Promise<void> {
  const { world, dice, size } = user;
  const present = [...world.model.sessions.values()].filter(({ exists }) => !exists.includes(false));
  const chore =
    present.length < size && dice.oneIn(isLong ? 2 : 4)
      ? add
      : dice.oneIn(isLong ? 6 : 40)
        ? tidy
        : undefined;
  if (chore) {
    world.tallies.operations.add(chore.name);
    return chore(user);
  }
  const [name, , fits] = dice.pick(isLong ? LONG_CHOICES : CHOICES)!;
  const session = dice.pick(present.filter((one) => !one.isHeld && fits(one)));
  if (!session || (name === 'look' && !world.app)) return;
  world.tallies.operations.add(name);
  session.isHeld = true;
  await onSessions[name](user, session);
  session.isHeld = false;
}
