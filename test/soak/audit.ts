import { setTimeout as pause } from 'node:timers/promises';
import { isOpen, type Message, wasSubmitted } from '../../src/shared/message.ts';
import type { Session } from '../../src/shared/session.ts';
import { promptsIn } from '../rig/stand-in.ts';
import type { Sent } from './model.ts';
import { promptLog } from './operations.ts';
import { processesOf, type Running } from './processes.ts';
import { inPage, SESSION_ROWS } from './window.ts';
import { workToBeFound } from './work.ts';
import type { World } from './world.ts';

const SETTLE_MS = 60_000;

/** Each is what is wrong, and the subject whose steps explain it. */
type Complaints = [string, string?][];

/** What is still wrong once Muster has had time to right it becomes a finding. */
async function eventually(world: World, look: () => Promise<Complaints> | Complaints): Promise<void> {
  let [deadline, fewest] = [0, Infinity];
  for (let waitMs = 100; ; waitMs = Math.min(waitMs * 1.5, 2000)) {
    const complaints = await Promise.try(look).catch((error): Complaints => [[String(error)]]);
    if (complaints.length === 0) return;
    // Sessions that were cut off come back one by one.
    if (complaints.length < fewest) [deadline, fewest] = [performance.now() + SETTLE_MS, complaints.length];
    if (performance.now() > deadline) return complaints.forEach((complaint) => world.find(...complaint));
    await pause(waitMs);
  }
}

const isRunning = ({ state }: Session): boolean => state !== 'stopped' && state !== 'failed';
const listSessions = ({ machine }: World): Promise<Session[]> => machine.sandbox.call('session.list', {});

async function unsettled(world: World): Promise<Complaints> {
  const { call } = world.machine.sandbox;
  const [sessions, open] = await Promise.all([listSessions(world), call('message.list', {})]);
  return sessions.flatMap((session): Complaints => {
    const { id, state } = session;
    if (['queued', 'starting', 'working', 'blocked'].includes(state)) return [[`${id} stays ${state}`, id]];
    const stuck = open.find((message) => message.sessionId === id);
    return stuck && (isRunning(session) || stuck.state !== 'queued')
      ? [[`A message to the ${state} ${id} is stuck: ${JSON.stringify(stuck)}`, id]]
      : [];
  });
}

function checkSessions(world: World, sessions: Session[]): void {
  const { model } = world;
  for (const [title, twins] of Map.groupBy(sessions, (session) => session.title))
    if (twins.length > 1) world.find(`${twins.length} sessions are called ${title}`, title);
  for (const session of sessions) {
    const { id, title, path } = session;
    // Where a restore that failed has left a folder, the next one takes a neighbour.
    const places = [path, path.replace(/-\d+$/, '')];
    const isRestored = places.some((place) => model.mayAppear.has(place)) && model.keys.has(id);
    const known = model.sessions.get(id);
    if (!isRestored && known) continue;
    if (!isRestored && !model.mayAppear.has(title)) world.find(`${title} (${id}) should not exist`, id);
    model.adopt(session, model.keys.get(id) ?? title, [true, false]).mayBeHalfRemoved =
      known?.mayBeHalfRemoved;
  }
  model.mayAppear.clear();

  for (const believed of model.sessions.values()) {
    const session = sessions.find(({ id }) => id === believed.id);
    const fields = session && { title: session.title, group: session.group, isRunning: isRunning(session) };
    for (const [field, value] of Object.entries({ exists: !!session, ...fields })) {
      const allowed: unknown[] = believed[field as 'title'];
      if (!allowed.includes(value)) {
        const state = `${session?.state} ${session?.failure?.message ?? ''}`;
        world.find(
          `${believed.id} (${state}): ${field} is ${value}, not ${allowed.join(' or ')}`,
          believed.id,
        );
      }
      // One that was cut off may yet be brought back by the next engine.
      if (field !== 'isRunning' || session?.state !== 'failed') Object.assign(believed, { [field]: [value] });
      else believed.isRunning = [true, false];
    }
    if (!session) model.sessions.delete(believed.id);
  }
}

/** How often the agent may have got a message, going by what Muster says of it. */
function timesAllowed(world: World, sent: Sent, message: Message | undefined): number[] {
  const { text, to, outcome } = sent;
  if (!message) {
    if (outcome === 'accepted') world.find(`"${text}" was accepted and is lost`, to.id);
    return [0];
  }
  if (outcome === 'refused') world.find(`"${text}" was refused, and is ${message.state}`, to.id);
  const isExcused =
    to.stops > sent.stopsBefore ||
    (message.error?.code === 'TIMEOUT' && sent.hasDeadline && world.fault === 'clock moved') ||
    // The next engine cannot always tell how far the one before it got.
    (message.state === 'unconfirmed' && /killed/.test(world.fault));
  if (message.state !== 'answered' && !isExcused)
    world.find(`"${text}" ended as ${message.state}: ${message.error?.message}`, to.id);
  return wasSubmitted(message) ? [1] : message.state === 'unconfirmed' ? [0, 1] : [0];
}

async function checkMessages(world: World): Promise<void> {
  const { model, tallies, machine } = world;
  const stored = await machine.sandbox.call('message.list', { all: true });
  const byWord = Map.groupBy(stored, ({ preview }) => preview.split(' ').at(-1));
  const logs = new Map<string, string[]>();
  for (const sent of model.underWay) {
    const { text, to } = sent;
    const [message, twin] = byWord.get(text.split(' ').at(-1)) ?? [];
    if (twin) world.find(`"${text}" is stored twice`, to.id);
    // It waits for its session's next start.
    if (message && isOpen(message)) continue;
    model.underWay.delete(sent);
    // The list leaves out what was for a session that is gone.
    const isGone = !message && !model.sessions.has(to.id) && sent.outcome !== 'refused';
    const times = isGone ? [0, 1] : timesAllowed(world, sent, message);
    tallies.messages.add(message?.state ?? (isGone ? 'session removed' : 'refused'));
    if (!logs.has(to.key)) logs.set(to.key, promptsIn(promptLog(world, to.key)));
    const got = logs.get(to.key)!.filter((prompt) => prompt.endsWith(text)).length;
    if (!times.includes(got))
      world.find(
        `"${text}" arrived ${got} times, and is ${message?.state}: ${message?.error?.message}`,
        to.id,
      );
    model.settled.set(text, { key: to.key, times: [got] });
  }
}

/** At the end: nothing has arrived late, again, garbled or at another agent. */
export function checkAllPrompts(world: World): void {
  const { settled, underWay } = world.model;
  const waiting = new Set([...underWay].map(({ text }) => text));
  for (const key of new Set([...settled.values()].map((one) => one.key))) {
    const prompts = promptsIn(promptLog(world, key)).map((prompt) =>
      prompt.replace(/^\[Muster ask.*?\] /, ''),
    );
    for (const [text, { length }] of Map.groupBy(prompts, String)) {
      const expected = settled.get(text);
      if (expected?.key !== key || !expected.times.includes(length))
        world.find(`${key} got "${text}" ${length} times${waiting.has(text) ? ', though it is queued' : ''}`);
    }
  }
}

async function checkWork(world: World): Promise<void> {
  const found = workToBeFound(world, (await world.machine.sandbox.call('worktree.list', {})).saved);
  for (const line of world.model.work.difference(found)) {
    world.find(`The work "${line}" is gone`, `${line} `);
    world.model.work.delete(line);
  }
}

async function strayProcesses(world: World): Promise<Complaints> {
  const live = (await listSessions(world)).filter(isRunning);
  const { pid: enginePid } = await world.machine.sandbox.call('engine.info', {});
  const all = processesOf(world);
  const byPid = new Map(all.map((one) => [one.pid, one]));
  const isBelow = (one: Running | undefined, pid: number | undefined): boolean =>
    !!one && (one.pid === pid || isBelow(byPid.get(one.parentPid), pid));
  const server = all.find(({ role }) => role === 'tmux server');
  const belongs = (one: Running): boolean =>
    one.sessionId
      ? live.some(({ id }) => id === one.sessionId) && isBelow(one, server?.pid)
      : isBelow(one, enginePid) || isBelow(one, server?.pid) || isBelow(byPid.get(enginePid), one.pid);
  return [
    ...all
      .filter((one) => !belongs(one))
      .map((one): Complaints[0] => [`${one.pid} is orphaned: ${one.command.slice(0, 200)}`, one.sessionId]),
    ...live.flatMap(({ id, state }): Complaints => {
      const { length } = all.filter(({ role, sessionId }) => role === 'agent' && sessionId === id);
      return length === 1 ? [] : [[`${id} is ${state}, and has ${length} agents`, id]];
    }),
  ];
}

async function staleWindow(world: World): Promise<Complaints> {
  if (!world.app) return [];
  const rows = (await inPage<string[]>(world, `${SESSION_ROWS}.map((row) => row.ariaLabel)`)) ?? [];
  const titles = (await listSessions(world)).map(({ title }) => title);
  // The list draws only the rows in view.
  const isRight = rows.length >= Math.min(titles.length, 5) && rows.every((name) => titles.includes(name));
  return isRight ? [] : [[`The window shows ${rows.join(', ')}, and not ${titles.join(', ')}`]];
}

/** With the fault gone and the user's hands off, compares all that Muster shows with what it acknowledged. */
export async function audit(world: World): Promise<void> {
  const { call } = world.machine.sandbox;
  await eventually(world, () => unsettled(world));
  await eventually(world, async () => (await call('problem.list', {})).map(({ message }) => [message]));
  await eventually(world, () => strayProcesses(world));
  checkSessions(world, await listSessions(world));
  await checkMessages(world);
  await checkWork(world);
  await eventually(world, () => staleWindow(world));
}
