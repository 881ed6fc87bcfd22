import type { Outcome, Reading } from '../agents/signals.ts';
import type { Fact, Status } from './status.ts';
import type { TypedText } from './typed-text.ts';

interface Evidence {
  status: Status;
  typed: TypedText;
  /** A transcript can trail the screen. A terminal's own text cannot. */
  hasTranscript: boolean;
  /** Also true for a hook that has come and is not yet applied. */
  hasHooks(): boolean;
  lookUp(waits: boolean): Promise<Outcome | undefined>;
  /** Reads the screen afresh. */
  isBusyNow(): Promise<boolean>;
}

export const ended = (outcome: Outcome | undefined): Fact[] => (outcome ? [{ kind: 'ended', outcome }] : []);

/** The screen is idle after it was seen busy. */
async function endOfSeenTurn(reading: Reading, { typed, hasHooks, lookUp }: Evidence): Promise<Fact[]> {
  const isExplained = !!reading.outcome || typed.wasInterrupted;
  const found = await lookUp(!isExplained);
  // The screen can trail the transcript, and show as busy a turn whose end is already told.
  if (found || typed.wasAnswered) return ended(found);
  // It was seen to work on a message, so it has replied, even if the reply cannot be made out.
  const hasReplied = !isExplained && !hasHooks() && typed.isMessage;
  return ended(reading.outcome ?? (hasReplied ? { kind: 'reply', text: '' } : undefined));
}

/** The screen is idle after an Enter, and a whole turn may have passed between two looks at it. */
async function unseenTurn({ typed, hasTranscript, lookUp, isBusyNow }: Evidence): Promise<Fact[]> {
  const outcome = await lookUp(hasTranscript && typed.isMessage);
  // The turn may have begun only while the transcript was awaited, and go on after what it has said so far.
  if (!outcome || (hasTranscript && (await isBusyNow()))) return [];
  return [{ kind: 'prompted' }, ...ended(outcome)];
}

/** What a reading adds to a status, with the turn's end that it implies where no signal tells of one. */
export async function factsOfReading(reading: Reading, evidence: Evidence): Promise<Fact[]> {
  const { status, typed } = evidence;
  if (reading.isGuess && !typed.awaitsTurn && status.phase !== 'waiting') return [];
  if (typed.awaitsTurn && typed.isStillAt(reading.promptLine)) return [];
  // The prompt was empty before the message and nobody has typed since, so this is a line of the reply, half printed.
  const awaitsReply = typed.textBefore !== undefined && !typed.wasAnswered;
  if (reading.isDraftBeforeCursor && awaitsReply && !typed.draft) return [];

  let turn: Fact[] = [];
  if (reading.phase === 'idle' && !status.reportsPhase) {
    if (status.inTurn) turn = await endOfSeenTurn(reading, evidence);
    else if (typed.awaitsTurn && !status.hasHooks) turn = await unseenTurn(evidence);
  }
  if (turn.length > 0) typed.wasAnswered = true;
  // A turn can reach a dialog, and its end after it, with no screen that shows it as busy.
  const isUnseenDialog = reading.phase === 'waiting' && !status.inTurn && !status.reportsPhase;
  if (reading.phase !== 'idle' && !isUnseenDialog) typed.awaitsTurn = false;

  const isNews = turn.length > 0 || reading.phase !== status.phase || reading.phase === 'waiting';
  return isNews ? [...turn, { kind: 'screen', reading }] : [];
}
