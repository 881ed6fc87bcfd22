import type { Environment } from '../system/environment.ts';
import type { Screen } from '../terminals/terminal-host.ts';
import type { AgentDeckRules } from './agent-deck-rules.ts';
import type { LaunchServer, McpWiring } from './mcp.ts';
import type { Gauges } from './gauges.ts';
import type { ProgramStatus } from './program-status.ts';
import type { AskedQuestion, Phase, Reading, Signal } from './signals.ts';
import type { Sharing } from './transcript/sharing.ts';
import type { Conversations } from './transcript/transcript.ts';

export type ConversationStart =
  { kind: 'new' } | { kind: 'resume' | 'fork'; id: string; transcriptPath: string };

/** The agent is to ask before it runs a command or edits a file, whatever mode its user starts it in. */
export interface AskFirst {
  /** A conductor runs `muster` and writes these files unasked. */
  conductor?: { notes: string[] };
}

export interface LaunchRequest {
  cwd: string;
  env: Environment;
  /** The user's own arguments. They come before the adapter's. */
  userArgs: string[];
  model?: string;
  conversation: ConversationStart;
  task?: string;
  /** Folders besides `cwd` that it is to have access to. */
  extraFolders: string[];
  /** A shell command that drops its standard input into the spool. Absent when hooks are turned off. */
  hookCommand?: string;
  /** The `muster` command, and the variables that tell it who calls. Absent when the skill is turned off. */
  teamwork?: { command: string; variables: string[] };
  askFirst?: AskFirst;
  /** The MCP servers that it is to have besides its own. */
  mcpServers?: LaunchServer[];
  /** Writes an owner-only file that outlives this copy of Muster, and returns its path. */
  installFile(name: string, content: string): string;
}

export interface LaunchAdditions {
  args: string[];
  env?: Environment;
  /** Where the agent lets Muster choose the id of a new or forked conversation. */
  conversationId?: string;
  /** Whether `args` holds the task. If not, the task is typed once the prompt is up. */
  passesTask?: boolean;
  /** Whether the agent moves on from its start screen by itself, so that a prompt there is not yet ready. */
  leavesStartScreen?: boolean;
  /** The positions in `userArgs` of those that `args` replaces, such as a choice of another conversation. */
  omittedUserArgs?: number[];
}

/** Keys to press, or text to paste. The agent gets a moment to draw between two steps. */
export type InputStep = { keys: string } | { paste: string };

/** How to work an agent's dialogs. Each method gets the dialog as the screen rules have just read it. */
export interface Dialogs {
  /** The options that say yes: this once, and from now on. */
  approves: { once: RegExp; always?: RegExp };
  /** How long a new dialog ignores keys, so that typing meant for the prompt does not answer it. */
  deafForMs?: number;
  /** Whether a dialog may act on an answer's one key, without the Enter that follows it. */
  mayTakeKeyAlone?: boolean;
  /** Whether `deny` is safe for any dialog that the agent reports, even one that the screen rules cannot read. */
  deniesUnseen?: boolean;
  choose(dialog: AskedQuestion, option: number): InputStep[];
  deny(dialog: AskedQuestion): InputStep[];
  /** Whether an option only opens a field for the user's own words. */
  isFreeform?(option: string): boolean;
  /** Answers in the user's own words. Undefined where the dialog has no place for them. */
  write?(dialog: AskedQuestion, text: string): InputStep[] | undefined;
  /** Gets past a second step that an answer brings up. Undefined for any other dialog. */
  confirm?(dialog: AskedQuestion): InputStep[] | undefined;
}

export interface RunningAgent {
  /** The terminal's first process: the agent, or a wrapper above it. */
  pid: number;
  /** The agent's data folder. */
  folder: string;
}

/** For an agent that takes no hooks at launch: a folder of Muster's own that stays, and is idle outside Muster. */
export interface InstalledHooks {
  /** Below the agent's data folder. */
  path: string;
  /** By name within it, in the order in which they are written. */
  files: Record<string, string>;
}

/** How to run an agent that only reads a prompt and replies, in an empty folder of Muster's own. */
export interface TextOnly {
  /** What takes away its tools, whatever the user's settings allow. */
  launch(request: Pick<LaunchRequest, 'env' | 'installFile'>): Pick<LaunchAdditions, 'args' | 'env'>;
  /** The start-up question about that folder, where no flag gets past it. */
  trustDialog?: RegExp;
}

/** All that is particular to one kind of program. Nothing outside an adapter branches on a tool's name. */
export interface Adapter {
  name: string;
  label: string;
  /** The command line, unless config.toml or the session gives another. */
  command(env: Environment): string;
  installHint?: string;
  takesTask: boolean;
  /** Whether a first task gets the DONE instruction by default. */
  assertsDone: boolean;
  /** What Shift+Enter sends, to add a line without submitting. */
  newlineKey?: string;
  /** How long the agent needs between a paste and the Enter that submits it. */
  pauseBeforeEnterMs?: number;
  /** Whether it may know nothing of pastes, and take each line of one as a prompt. */
  mayReadLines?: boolean;
  /** Whether it leaves long lines to the terminal to wrap, so that `readScreen` needs them joined. */
  readsUnwrapped?: boolean;
  /** How long a first prompt must stay on screen to count, where it is drawn before the agent listens. */
  startupSettleMs?: number;
  /** Whether it reports `idle` while some of its dialogs are up, so that the screen is watched for them. */
  hasUnreportedDialogs?: boolean;
  /** How long the agent may hold back a dialog that a hook has announced. */
  dialogDelayMs?: number;
  /** Variables by which this agent marks the programs that it runs. They must not reach other sessions. */
  childVariables?: RegExp;
  /** The variables that would be used in place of the sign-in of this data folder, if it has one. */
  outranksSignIn?(folder: string, env: Environment): string[];
  conversations?: Conversations;
  canFork?: boolean;
  /** For the agent whose records a share file holds. */
  sharing?(): Promise<Sharing>;
  agentDeck?: AgentDeckRules;
  /** Where it looks for a project's skills, below the project's folder. */
  skillFolder?: string;
  /** The file in its folder that it keeps in mind, also after compaction. */
  instructionsFile?: string;
  /** Whether `launch` honours `askFirst`. Without it, it can be no conductor and no conductor's worker. */
  canAskFirst?: boolean;
  /** It cannot be allowed to write single files, so as a conductor it keeps its notes through a verb. */
  allowsOnlyFolders?: boolean;
  dialogs?: Dialogs;
  textOnly?: TextOnly;
  installedHooks?: InstalledHooks;
  /** Present for an agent that takes `mcpServers`. */
  mcp?: McpWiring;
  /** Whether a process with this command line is this agent, whoever started it. */
  isProcess?(argv: string[]): boolean;

  launch(request: LaunchRequest): LaunchAdditions;
  /** For an agent with channel plugins of its own: the arguments that turn these on. */
  channelArgs?(channels: string[]): string[];
  /** The arguments with which its own CLI queues a message for a conversation that is open in another terminal. */
  queueArgs?(conversationId: string, text: string): string[];
  /** Words a text so that, pasted at the prompt, it is a message and not a command. */
  asPrompt?(text: string): string;
  /** Changes a message before it is pasted, where the agent would not submit it as it is. */
  adjustMessage?(text: string): string;
  /** Whether the agent has taken in this paste far enough for an Enter to submit it. */
  hasTakenPaste?(screen: Screen, text: string): boolean;
  /** Translates one payload from the spool. It is unvalidated JSON. */
  readHook?(payload: unknown): Signal[];
  /** Given the same payload, puts right what would make the agent lose its own conversation. */
  mendFiles?(payload: unknown): Promise<void>;
  /** Translates what the agent last wrote to its gauge file. It is unvalidated JSON. */
  readGauges?(payload: unknown): Gauges;
  /** Follows a status file or the like. Returns a function that stops it. */
  watchStatus?(agent: RunningAgent, report: (signals: Signal[]) => void): () => void;
  /** What a running agent's own files say that it is doing now. `pid` is its own process. */
  phaseOf?(agent: RunningAgent): Phase | undefined;
  /** Translates an OSC 7501 report. `previous` is the one before it. */
  readProgramStatus?(status: ProgramStatus, previous: ProgramStatus | undefined): Signal[];
  /** The conversation that a new window title shows it to have gone to, after the user typed this. */
  conversationOfTitle?(
    title: string,
    typed: string,
    folder: string,
  ): Promise<{ id: string | undefined } | undefined>;
  /** For the transcript that a `sub-agent` signal named. */
  isSubAgentAtWork?(transcriptPath: string): Promise<boolean>;
  /** Translates a window title. `previous` is the one before it. */
  readTitle?(title: string, previous: string | undefined): Signal[];
  /**
   * The screen rules. They match the live part of the screen, and give nothing for a screen they do not know.
   * `draft` is what has been typed at an idle prompt and not yet sent.
   */
  readScreen?(screen: Screen, draft?: string): Reading | undefined;
  /** The rows of a screen that tell what has happened: without the input box, spinner and footer below them. */
  outputRows?(rows: string[]): string[];
  /**
   * For a tool with no transcript: its last reply within the terminal's text, given what was last typed.
   * Empty if the next prompt has come with nothing before it.
   */
  replyInText?(text: string, typed: string, isAllNew: boolean): string | undefined;
}
