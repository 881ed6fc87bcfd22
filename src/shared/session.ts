import type { Conflict, PullRequest } from './changes.ts';
import { type InboxItem, isSetAside } from './inbox.ts';
import { withoutMarks } from './markdown-marks.ts';
import type { Worktree } from './worktree.ts';

export type SessionState =
  'queued' | 'starting' | 'working' | 'blocked' | 'finished' | 'idle' | 'failed' | 'stopped';

/** agent-deck's coarser words, which scripts poll for. */
export const STATUS_OF_STATE = {
  queued: 'queued',
  starting: 'starting',
  working: 'running',
  blocked: 'waiting',
  finished: 'waiting',
  idle: 'idle',
  failed: 'error',
  stopped: 'stopped',
} as const satisfies Record<SessionState, string>;

/** What an agent declared with the DONE line. */
export interface Completion {
  status: 'ok' | 'fail';
  summary: string;
}

/** What a blocked agent asks. */
export interface Question {
  kind: 'permission' | 'question' | 'startup' | 'dialog';
  /** One line for a list, such as "Run npm test". */
  summary: string;
  tool?: string;
  /** The whole command, file or question. */
  detail?: string;
  /** The rest of a tool's input, as JSON, where `detail` is only its command or file. */
  otherInput?: string;
  options?: string[];
  /** What the agent says about its options, by label. */
  descriptions?: Record<string, string>;
}

export interface PendingQuestion extends Question {
  /** Changes whenever the agent asks something new. */
  id: string;
  /** The option, from 1, that stands for an answer in the user's own words. */
  freeform?: number;
  /** Whether it takes an answer in the user's own words. */
  takesWords?: boolean;
  /** The option, from 1, that also approves such requests from now on. */
  always?: number;
  /** Muster knows only a part of what is asked, so that only the terminal can show it. */
  isPartial?: boolean;
}

/** The options that are whole answers. */
export function choicesOf({ options = [], freeform }: PendingQuestion): { label: string; number: number }[] {
  return options
    .map((label, index) => ({ label, number: index + 1 }))
    .filter(({ number }) => number !== freeform);
}

export interface Failure {
  kind: 'exit' | 'lost' | 'api' | 'sign-in' | 'usage-limit';
  message: string;
}

/** A session as clients see it. Times are milliseconds since the epoch. */
export interface Session {
  id: string;
  title: string;
  path: string;
  group: string;
  profile: string;
  /** The remote host that it runs on. */
  host?: string;
  tool: string;
  /** The command line, where the user gave one instead of a tool's name. */
  command?: string;
  createdAt: number;
  archivedAt?: number;
  model?: string;
  extraArgs?: string[];
  wrapper?: string;
  /** The agent's own channel plugins, which push messages into this session. */
  channels?: string[];
  conversationId?: string;
  /** The session that this one was forked from. */
  forkedFrom?: string;
  canFork: boolean;
  /** Its conversation can go into a share file. */
  canShare?: boolean;
  hasAccounts?: boolean;
  takesSkills?: boolean;
  /** Absent where none was chosen. */
  account?: string;
  /** The linked worktree that its folder is in. */
  worktree?: Worktree;
  /** What that worktree would conflict with. Followed only while the app is open. */
  conflicts?: Conflict[];
  pullRequest?: PullRequest;
  /** The session that launched it, and that is told when it is done, fails or needs input. */
  parentId?: string;
  parentPath?: string;
  /** Its parent is not told. */
  isSilent?: boolean;
  notes?: string;
  /** It will be restarted once its turn has ended. */
  restartsAfterTurn?: boolean;
  /** Holds it at that end of its group in the sidebar. */
  pin?: 'top' | 'bottom';
  /** `#RRGGBB`, or the number of a terminal colour. */
  color?: string;
  /** How many messages wait for it. */
  queuedMessages: number;
  /** What Shift+Enter sends to this agent. */
  newlineKey?: string;

  state: SessionState;
  /** Why its start is held back, while it is queued. */
  queuedBy?: string;
  /** When `state` last changed. */
  since: number;
  /** Set while the program runs, and new at each start. */
  terminalId?: string;
  /** Its name on Muster's tmux server, while it runs there. */
  tmuxSession?: string;
  /** False for a session that was added and never started. */
  hasStarted: boolean;
  question?: PendingQuestion;
  /** What a working agent is doing, such as "Edit login.ts". */
  activity?: string;
  /** The start of the last reply, on one line. */
  preview?: string;
  /** Set when the last turn ended with the DONE line. */
  completion?: Completion;
  failure?: Failure;
  /** When the usage limit that stopped it ends, where the agent said so. */
  resetsAt?: number;
  /** Whether it is then told to go on. */
  carriesOn?: boolean;
  exitCode?: number;

  /** What it has in the inbox. */
  item?: InboxItem;
  /** What is muted: the session itself, or a group that it is in. */
  muted?: 'session' | 'group';
  /** It has a reply or a failure that the user has seen. */
  canMarkUnread?: boolean;
}

/** The sessions that the tray and the badge count. */
export function needsUser({ item }: Pick<Session, 'item'>): boolean {
  return !!item && !isSetAside(item);
}

function resetLine(resetsAt: number, carriesOn: boolean | undefined): string {
  const when = new Date(resetsAt).toLocaleString(undefined, {
    weekday: 'short',
    hour: 'numeric',
    minute: '2-digit',
  });
  return `Usage limit · ${carriesOn ? 'carries on' : 'resets'} ${when}`;
}

/** The line under a session's title: what it asks, does, or last said. */
export function statusLine(session: Session): string | undefined {
  switch (session.state) {
    case 'blocked':
      return session.question?.summary;
    case 'queued':
      return session.queuedBy;
    case 'failed':
      return session.resetsAt ? resetLine(session.resetsAt, session.carriesOn) : session.failure?.message;
    case 'working':
      return session.activity;
    default:
      return session.completion?.summary || (session.preview && withoutMarks(session.preview));
  }
}

export type SignalSource = 'hook' | 'status' | 'screen' | 'process' | 'user' | 'engine';

/** A signal, and the state that it led to. */
export interface SignalStep {
  at: number;
  source: SignalSource;
  signal: string;
  state: SessionState;
}

/** Something that the user is told about once. */
export interface SessionEvent {
  /** Rises by event, across engine restarts. */
  sequence: number;
  at: number;
  sessionId: string;
  title: string;
  kind: 'blocked' | 'finished' | 'failed';
  /** The question, the reply's preview or DONE summary, or the cause. */
  text: string;
  completion?: Completion;
}

/** A session's event, or an escalation. */
export interface LoggedEvent extends Omit<SessionEvent, 'sessionId' | 'kind'> {
  kind: SessionEvent['kind'] | 'escalated';
  sessionId?: string;
  escalationId?: string;
}
