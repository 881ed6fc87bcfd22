import { constants } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { Failure, SessionState } from '../../shared/session.ts';
import { findCompletion, withoutDoneLines } from '../agents/sentinel.ts';
import type { Outcome, Phase } from '../agents/signals.ts';
import { oneLine } from '../agents/text.ts';
import type { TerminalExit } from '../terminals/terminal-host.ts';
import { isSame, withAskedQuestion, withQuestion, withQuestionOnScreen } from './questions.ts';
import {
  type Announcement,
  type Fact,
  initialStatus,
  type Observation,
  type Status,
  type Supervision,
} from './status.ts';

const TRAIL_LENGTH = 24;
const VAGUE_QUESTION = { kind: 'dialog', summary: 'Waiting for you', isVague: true } as const;

function stateOf({ phase, failure, isUnseen }: Status): SessionState {
  if (phase === 'starting') return 'starting';
  if (phase === 'busy') return 'working';
  if (phase === 'waiting') return 'blocked';
  if (failure) return 'failed';
  if (phase === 'ended') return 'stopped';
  return isUnseen ? 'finished' : 'idle';
}

function withPhase(status: Status, phase: Phase, at: number): Status {
  if (phase === 'waiting') return { ...status, phase };
  // The dialog that was up has been answered. Others may still be queued behind it.
  const { question } = status;
  const asked = status.asked.filter((told) => !question || !isSame(told, question));
  const next = { ...status, phase, question: undefined, asked };
  if (phase === 'busy') return status.phase === 'busy' ? next : { ...next, inTurn: true, endedBy: undefined };
  return {
    ...next,
    asked: [],
    activity: undefined,
    editsUnderWay: undefined,
    inTurn: false,
    settledAt: status.inTurn ? at : status.settledAt,
  };
}

const news = (at: number): Partial<Status> => ({
  outcomeAt: at,
  isFailureSeen: false,
  isMarkedUnread: false,
});

function withOutcome(status: Status, outcome: Outcome, at: number, supervision?: Supervision): Status {
  const next = {
    ...status,
    inTurn: false,
    settledAt: at,
    activity: undefined,
    typed: undefined,
    failure: undefined,
    completion: undefined,
    ...(outcome.kind !== 'interrupted' && news(at)),
  };
  if (outcome.kind === 'interrupted') return { ...next, isUnseen: false };
  if (outcome.kind === 'error') {
    const { failure } = outcome;
    return { ...next, failure, isUnseen: false, owed: { kind: 'failed', text: failure.message } };
  }
  const found = supervision ? undefined : findCompletion(outcome.text);
  const completion = found && { ...found, summary: oneLine(found.summary, 1000) };
  const preview = oneLine(withoutDoneLines(outcome.text)) || undefined;
  if (supervision === 'silent') return { ...next, preview, previousCompletion: undefined, isUnseen: false };
  const isRepeat = completion && isDeepStrictEqual(completion, status.previousCompletion);
  const owed: Announcement = { kind: 'finished', text: completion?.summary || preview || '', completion };
  return {
    ...next,
    preview,
    completion,
    previousCompletion: completion,
    isUnseen: true,
    owed: isRepeat ? status.owed : owed,
  };
}

function exitFailure(
  { code, signal, lost }: TerminalExit,
  lastLine: string | undefined,
): Failure | undefined {
  if (lost)
    return {
      kind: 'lost',
      message: 'Its terminal was lost, as the process that held it ended. Start it again.',
    };
  if (code === 0) return undefined;
  const signalName = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  if (code === undefined) return { kind: 'exit', message: `Killed by ${signalName ?? 'a signal'}` };
  return { kind: 'exit', message: oneLine(`Exited with code ${code}${lastLine ? `: ${lastLine}` : ''}`) };
}

function ended(status: Status, at: number, failure?: Failure, exitCode?: number): Status {
  const owed: Announcement | undefined = failure ? { kind: 'failed', text: failure.message } : status.owed;
  // The DONE line of an earlier turn says nothing of one that was cut short.
  const completion = status.inTurn ? undefined : status.completion;
  return {
    ...withPhase(status, 'idle', status.settledAt),
    ...(failure && news(at)),
    phase: 'ended',
    failure,
    exitCode,
    owed,
    completion,
  };
}

function apply(status: Status, { fact, source, at }: Observation, supervision?: Supervision): Status {
  /** Hooks and the screen move the phase only for an agent that does not report it. */
  const inferred = (phase: Phase, from = status): Status =>
    from.reportsPhase ? from : withPhase(from, phase, at);

  switch (fact.kind) {
    case 'launched': {
      // A reply that the user has not seen stays so through a restart.
      const { preview, completion, previousCompletion, isUnseen, outcomeAt, trail } = status;
      const kept = { preview, completion, previousCompletion, isUnseen, outcomeAt, trail };
      return { ...initialStatus(at), ...kept, terminalId: fact.terminalId, phase: 'starting' };
    }
    case 'start-failed':
      return ended(status, at, { kind: 'exit', message: fact.message });
    case 'verdict':
      return { ...status, completion: fact.completion, previousCompletion: undefined };
    case 'seen':
      return { ...status, isUnseen: false, isFailureSeen: true, isMarkedUnread: false };
    case 'marked-unread':
      return { ...status, isUnseen: !status.failure, isFailureSeen: false, isMarkedUnread: true };
    case 'exited':
      if (!fact.exit) return { ...ended(status, at), isUnseen: !!fact.restarting && status.isUnseen };
  }
  if (status.phase === 'ended') return status;

  switch (fact.kind) {
    case 'agent-began':
    case 'agent-left': {
      const { terminalId, questionCount, trail } = status;
      const phase = fact.kind === 'agent-began' ? 'starting' : 'idle';
      return { ...initialStatus(at), terminalId, questionCount, trail, phase };
    }
    case 'reattached':
      return { ...status, reportsPhase: false };
    case 'exited':
      return ended(status, at, fact.exit && exitFailure(fact.exit, fact.lastLine), fact.exit?.code);
    case 'conversation':
    case 'compacted':
    case 'sub-agent':
    case 'grace-over':
      return status;
    case 'typed':
      return { ...status, typed: fact.text };
    case 'ready':
      return status.phase === 'starting' || status.question?.kind === 'startup' ? inferred('idle') : status;
    case 'prompted': {
      const cleared = {
        ...status,
        expectsFollowUp: false,
        failure: undefined,
        completion: undefined,
        owed: undefined,
        isUnseen: false,
      };
      // A prompt that is queued behind a dialog leaves it up. So does a turn that begins behind a sub-agent's.
      const reportsDialog = status.reportsPhase && !status.question?.isUnreported;
      const isBehindDialog = status.phase === 'waiting' && (status.inTurn || reportsDialog);
      return {
        ...(isBehindDialog ? cleared : withPhase(cleared, 'busy', at)),
        inTurn: true,
        endedBy: undefined,
      };
    }
    case 'follow-up':
      return { ...status, expectsFollowUp: true };
    case 'activity':
      return {
        ...(fact.keepsPhase ? status : inferred('busy')),
        activity: fact.text ? oneLine(fact.text) : status.activity,
        editsUnderWay: fact.edits,
      };
    case 'asked':
      return withAskedQuestion(inferred('waiting'), fact.question);
    case 'ended': {
      // Two channels may tell of the same end. Two ends from one channel are two turns: a queued prompt has no start.
      if (status.endedBy && status.endedBy !== source) return status;
      const next = {
        ...withOutcome(status, fact.outcome ?? { kind: 'reply', text: '' }, at, supervision),
        endedBy: source,
      };
      return fact.backgroundWork ? next : inferred('idle', next);
    }
    case 'phase': {
      const reportsPhase = !fact.isPartial;
      if (fact.phase === 'idle' && status.question?.isUnreported) return { ...status, reportsPhase };
      if (fact.isTurnStart && status.phase === 'waiting' && status.inTurn) return status;
      const next = { ...withPhase(status, fact.phase, at), reportsPhase };
      if (fact.phase !== 'waiting') return next;
      // Of several, only the screen can tell which is up.
      const told = status.question || status.asked.length > 1 ? undefined : status.asked[0];
      return withQuestion(next, told ?? fact.question ?? VAGUE_QUESTION);
    }
    case 'screen': {
      const { phase, question } = fact.reading;
      const opens = status.phase === 'idle' && question?.isUnreported;
      const closes = phase === 'idle' && status.question?.isUnreported;
      const next = opens || closes ? withPhase(status, phase, at) : inferred(phase);
      const isAsking = next.phase === 'waiting' && fact.reading.phase === 'waiting';
      return isAsking ? withQuestionOnScreen(next, fact.reading.question ?? VAGUE_QUESTION) : next;
    }
  }
}

function describe(fact: Fact): string {
  if (fact.kind === 'phase') return fact.phase;
  if (fact.kind === 'screen') return fact.reading.phase;
  if (fact.kind === 'asked') return `asked: ${fact.question.summary}`;
  if (fact.kind === 'activity' && fact.text) return `activity: ${oneLine(fact.text)}`;
  if (fact.kind === 'ended') return `turn ended: ${fact.outcome?.kind ?? 'no outcome'}`;
  return fact.kind;
}

/** The next status, and what to tell the user about it. Each question and each turn's end is announced once. */
export function reduce(
  before: Status,
  observation: Observation,
  supervision?: Supervision,
): { status: Status; announcements: Announcement[] } {
  const { fact, source, at } = observation;
  let status = apply(before, observation, supervision);
  const announcements: Announcement[] = [];

  // A DONE is told even if the agent went straight on to something else.
  if (before.owed?.completion && status.owed !== before.owed) announcements.push(before.owed);
  if (status.owed && (status.phase === 'idle' || status.phase === 'ended')) {
    announcements.push(status.owed);
    status = { ...status, owed: undefined };
  }
  if (status.question && status.question.id !== before.question?.id) {
    status = { ...status, question: { ...status.question, askedAt: at } };
  }
  const { question } = status;
  const awaitsDetails = question?.isVague || (question?.isCutOff && !question.marker);
  if (question && !question.isAnnounced && (!awaitsDetails || fact.kind === 'grace-over')) {
    announcements.push({ kind: 'blocked', text: question.summary });
    status = { ...status, question: { ...question, isAnnounced: true } };
  }

  const state = stateOf(status);
  const step = { at, source, signal: describe(fact), state };
  const last = status.trail.at(-1);
  const isNews = last?.signal !== step.signal || last.source !== source || last.state !== state;
  return {
    announcements,
    status: {
      ...status,
      state,
      since: state === before.state && fact.kind !== 'launched' ? before.since : at,
      idleSince: status.phase !== 'idle' ? undefined : (before.idleSince ?? at),
      hasHooks: status.hasHooks || source === 'hook',
      trail: isNews ? [...status.trail.slice(1 - TRAIL_LENGTH), step] : status.trail,
    },
  };
}
