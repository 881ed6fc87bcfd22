import type { ProposedEdit } from '../../shared/edit.ts';
import type { Failure, Question } from '../../shared/session.ts';

/** How a turn ended. */
export type Outcome =
  /** Read from a screen, no text otherwise means that the reply could not be made out. */
  | { kind: 'reply'; text: string; isSurelyEmpty?: true }
  | { kind: 'interrupted' }
  | { kind: 'error'; failure: Failure };

export type Phase = 'idle' | 'busy' | 'waiting';

export interface AskedQuestion extends Question {
  /** Text that this question's dialog shows, by which the screen tells it from another that is queued. */
  marker?: string;
  /** What it would change, where it asks to edit files. */
  edits?: ProposedEdit[];
  /** Its edits are too large to keep. */
  isTooLarge?: boolean;
  /** On screen: the option that the cursor is on, from 0. */
  selected?: number;
  /** On screen: which options are ticked, in a question that takes several. */
  ticked?: boolean[];
  /** On screen: the cell of the first option, from 0, for a dialog that is worked with the pointer. */
  firstOptionAt?: { row: number; col: number };
  /** True when only the kind is known, so that the hook or the screen should fill in the rest. */
  isVague?: boolean;
  /** On screen: its start has scrolled away, so a hook may yet say better what it asks. */
  isCutOff?: boolean;
  /** The agent reports `idle` while this dialog is up, so only the screen tells when it opens and closes. */
  isUnreported?: boolean;
  /** It came with the agent's report of its phase, and stands until the next report whatever the screen says. */
  isReported?: boolean;
}

/** What the screen rules make of a screen. */
export interface Reading {
  phase: Phase;
  /** With `busy`: the screen shows only that the prompt is not up, which a draft of several lines also does. */
  isGuess?: boolean;
  /** With `idle`: the text in the input box, a greyed-out hint included. Absent where the rules cannot tell. */
  draft?: string;
  /** The draft is left of the cursor, where no suggestion is: it was typed, or it is being printed. */
  isDraftBeforeCursor?: boolean;
  /** With `waiting`. Its `detail` and `summary` together hold the dialog's text. */
  question?: AskedQuestion;
  /** With `idle`: an interruption or an error that stands directly above the prompt. */
  outcome?: Outcome;
  /** With `idle`: no conversation is on screen. An agent that is to resume one has then yet to load it. */
  isBlank?: boolean;
  /** The line of the prompt, with any draft, if the prompt is up. */
  promptLine?: string;
}

/** What an agent says about itself, in words that are the same for all agents. */
export type Signal =
  /** No id: the agent has left its conversation, and the next prompt begins one. */
  | { kind: 'conversation'; id: string | undefined }
  /** Start-up is over. */
  | { kind: 'ready' }
  /** Its conversation has been replaced by a summary. */
  | { kind: 'compacted' }
  /** A prompt was accepted. */
  | { kind: 'prompted'; text?: string }
  /** `edits` is for an agent that asks for permission without saying which call it asks about. */
  | { kind: 'activity'; text?: string; keepsPhase?: boolean; edits?: ProposedEdit[] }
  /** The agent may begin a turn by itself as soon as this one ends, to take in a result. */
  | { kind: 'follow-up' }
  /** A sub-agent has begun a turn, which may outlive the agent's own and is not part of the reported phase. */
  | { kind: 'sub-agent'; transcriptPath: string }
  | { kind: 'asked'; question: AskedQuestion }
  /** Without an outcome, it is looked up in the transcript and on the screen; `fallback` stands in if that fails. */
  | { kind: 'ended'; outcome?: Outcome; fallback?: Outcome; backgroundWork?: boolean }
  /**
   * From a channel that reports every transition. Once one has come, these alone set the phase,
   * and hooks and the screen only add what was asked or said. A channel that misses some dialogs says `isPartial`,
   * and leaves hooks and the screen their say. Hooks can overtake it, so with `isTurnStart` it closes no dialog of that turn.
   */
  | { kind: 'phase'; phase: Phase; question?: AskedQuestion; isPartial?: boolean; isTurnStart?: boolean };
