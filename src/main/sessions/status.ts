import type { ProposedEdit } from '../../shared/edit.ts';
import type {
  Completion,
  Failure,
  SessionEvent,
  SessionState,
  SignalSource,
  SignalStep,
} from '../../shared/session.ts';
import type { AskedQuestion, Phase, Reading, Signal } from '../agents/signals.ts';
import type { TerminalExit } from '../terminals/terminal-host.ts';

/** An agent's signal, or something that Muster saw for itself. */
export type Fact =
  | Signal
  | { kind: 'screen'; reading: Reading }
  /** Without a terminal, it waits for its turn to be restored. */
  | { kind: 'launched'; terminalId?: string }
  /** A new engine found the session running. What was reported meanwhile outside the spool is unknown. */
  | { kind: 'reattached' }
  /** Without `exit`, the user stopped it, or else Muster, which is `restarting` it while nobody may be looking. */
  | { kind: 'exited'; exit?: TerminalExit; lastLine?: string; restarting?: boolean }
  /** The user started an agent by hand in a shell, or it has left the shell's foreground. */
  | { kind: 'agent-began' }
  | { kind: 'agent-left' }
  | { kind: 'start-failed'; message: string }
  /** A message was submitted to a tool whose reply is read from its screen. */
  | { kind: 'typed'; text: string }
  /** A goal's check has decided what the agent's own DONE line could not. The goal tells of it. */
  | { kind: 'verdict'; completion: Completion }
  | { kind: 'seen' }
  | { kind: 'marked-unread' }
  /** The wait for a vague question's details is over. */
  | { kind: 'grace-over' };

/** While a goal judges a session, its DONE line does not count. With `silent`, its replies are no news either. */
export type Supervision = 'silent' | 'unverified';

export interface Observation {
  fact: Fact;
  source: SignalSource;
  at: number;
}

export type Announcement = Pick<SessionEvent, 'kind' | 'text' | 'completion'>;

/** All that is known about one launch of a session. Plain data: it is stored as JSON. */
export interface Status {
  terminalId?: string;
  state: SessionState;
  since: number;
  phase: Phase | 'starting' | 'ended';
  /** The agent reports its own phase, so nothing else sets it. */
  reportsPhase: boolean;
  hasHooks: boolean;
  /** A turn is under way and has no outcome yet. */
  inTurn: boolean;
  idleSince?: number;
  expectsFollowUp?: boolean;
  /** What told of the last turn's end, until the next turn begins. */
  endedBy?: SignalSource;
  /** When the last turn ended, or the program started. An outcome in the transcript counts only if it is later. */
  settledAt: number;

  question?: AskedQuestion & { id: string; isAnnounced: boolean; askedAt?: number };
  /** What hooks said is being asked in this turn. Several dialogs can be queued. */
  asked: AskedQuestion[];
  questionCount: number;
  activity?: string;
  /** Those of the tool call under way, for an agent whose dialogs do not say what they are about. */
  editsUnderWay?: ProposedEdit[];
  /** The message of this turn, by which a later engine still tells its echo from the reply. */
  typed?: string;

  preview?: string;
  completion?: Completion;
  /** The DONE line of the turn before, which is not announced again. */
  previousCompletion?: Completion;
  failure?: Failure;
  exitCode?: number;
  isUnseen: boolean;
  isFailureSeen?: boolean;
  /** It stays unread even while its pane has the focus. */
  isMarkedUnread?: boolean;
  /** When the last reply or failure came. It is kept through a restart, as they are. */
  outcomeAt?: number;
  /** A turn's outcome, held until the agent is really idle. */
  owed?: Announcement;

  trail: SignalStep[];
}

export function hasUnseenFailure({ state, isFailureSeen }: Status): boolean {
  return state === 'failed' && !isFailureSeen;
}

export function initialStatus(at: number): Status {
  return {
    state: 'stopped',
    since: at,
    phase: 'ended',
    reportsPhase: false,
    hasHooks: false,
    inTurn: false,
    settledAt: at,
    asked: [],
    questionCount: 0,
    isUnseen: false,
    trail: [],
  };
}
