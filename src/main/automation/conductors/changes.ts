import { needsUser, type Session, statusLine } from '../../../shared/session.ts';
import { oneLine } from '../../agents/text.ts';

const MAX_LINES = 40;

/** What a conductor was last told of each session, by its id. */
export type Told = Record<string, { title: string; key: string }>;

const quoted = (text: string): string => JSON.stringify(oneLine(text));

/** The user's reading of a reply is no news, and neither is each step of a turn. */
function keyOf({ state, question, failure, preview, completion }: Session): string {
  if (state === 'blocked') return `blocked ${question?.id}`;
  if (state === 'failed') return `failed ${failure?.message}`;
  if (state === 'idle' || state === 'finished') return `resting ${completion?.summary ?? preview ?? ''}`;
  return state === 'stopped' ? state : 'working';
}

function lineOf(session: Session): string {
  const { title, id, state, question, completion } = session;
  const said = state === 'working' ? undefined : statusLine(session);
  const isDone = completion && (state === 'finished' || state === 'idle');
  const what = question
    ? `is blocked (${question.kind})`
    : isDone
      ? `says DONE (${completion.status})`
      : `is ${state}`;
  return `- ${quoted(title)} (${id}) ${what}${said ? `: ${quoted(said)}` : ''}`;
}

/** It is held up until someone acts, and the user has not set that aside. */
export function isInNeed(session: Session): boolean {
  return needsUser(session) && session.item?.kind !== 'finished';
}

export function toldOf(session: Session): Told[string] {
  return { title: session.title, key: keyOf(session) };
}

/** A line for each session that is not as it was told, those in need first. What does not fit waits for the next time. */
export function changesSince(before: Told, sessions: Session[]): { lines: string[]; told: Told } {
  const present = new Set(sessions.map(({ id }) => id));
  const changed = sessions
    .filter((session) => before[session.id]?.key !== keyOf(session))
    // One that it never heard of, and that does not run, is no news.
    .filter(({ id, state, hasStarted }) => before[id] ?? (hasStarted && state !== 'stopped'))
    .sort((a, b) => Number(isInNeed(b)) - Number(isInNeed(a)))
    .map((session) => ({ id: session.id, line: lineOf(session), now: toldOf(session) }));
  const gone = Object.entries(before)
    .filter(([id]) => !present.has(id))
    .map(([id, { title }]) => ({ id, line: `- ${quoted(title)} (${id}) is gone`, now: undefined }));
  const all = [...changed, ...gone];
  const shown = all.slice(0, MAX_LINES);
  const told = { ...before };
  for (const { id, now } of shown) {
    if (now) told[id] = now;
    else delete told[id];
  }
  const more = all.length > MAX_LINES ? [`- and ${all.length - MAX_LINES} more; see "muster status -v"`] : [];
  return { lines: [...shown.map(({ line }) => line), ...more], told };
}
