type Table = Record<string, unknown>;

/** What agent-deck has stored about one session of an agent. */
export interface DeckChoices {
  id: string;
  home: string;
  /** The agent's section of its config.toml. */
  section: Table;
  /** False once agent-deck has saved that file itself, which writes some defaults as if they were chosen. */
  isHandWritten: boolean;
  /** The session's `tool_data`. */
  data: Table;
  /** Its `tool_options`, if it has any. */
  options: Table | undefined;
}

/** How agent-deck's sessions of an agent become Muster's. */
export interface AgentDeckRules {
  /** Keys of the agent's section that `carry` turns into arguments of each session. */
  switches: string[];
  /** Matches a command line that agent-deck made up for one start and then stored. */
  madeUpCommand?: RegExp;
  /** It stores no conversation id, but gives each session a folder and resumes the newest conversation there. */
  resumesNewest?: boolean;
  carry(choices: DeckChoices): {
    args: string[];
    model?: unknown;
    conversationId?: unknown;
    /** A bypass flag that the session ran with, and that the user is not known to have chosen. */
    withheld?: string;
  };
}

export const argsIf = (condition: unknown, ...args: unknown[]): string[] =>
  condition ? args.map(String) : [];
