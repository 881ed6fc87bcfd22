import type { Entry } from '../../../shared/transcript.ts';
import type { Environment } from '../../system/environment.ts';
import type { Gauges } from '../gauges.ts';
import type { Stored } from './stored.ts';

export interface Transcript {
  path: string;
  /**
   * A bounded batch of the entries after `cursor`, or from the start. Pass the returned cursor back for more;
   * it stays the same once all that is written has been read.
   */
  read(cursor?: number): Promise<{ entries: Entry[]; cursor: number }>;
  /** The cursor after all that is written so far. */
  end(): Promise<number>;
  /** Entries from the end, read only as far as they are consumed. */
  newestFirst(): AsyncIterable<Entry>;
  /** For an agent that will not resume a conversation in which nothing was said: whether this is one. */
  isBlank?(): Promise<boolean>;
}

export interface ConversationSummary {
  id: string;
  cwd: string;
  startedAt: number;
  updatedAt: number;
}

export interface AgentProcess {
  pid: number;
  startedAt: number;
  argv: string[];
  /** The agent's data folder. */
  folder: string;
}

/** Where and how an agent keeps its conversations. */
export interface Conversations {
  /** The variable that `config_dir` sets. */
  folderVariable?: string;
  /** The agent's data folder under this environment and, where a flag or a project can move it, this launch. */
  folder(env: Environment, launch?: { userArgs: string[]; cwd: string }): string;
  /** Finds a conversation by its id alone. */
  open(conversation: { id: string; folder: string }): Promise<Transcript | undefined>;
  /**
   * What another data folder needs in order to resume it, as paths below this one. Only an agent that has this has
   * accounts. `own` begins with the transcript, and may name folders; `inherited` belongs to other conversations.
   */
  files?(conversation: { id: string; folder: string }): Promise<{ own: string[]; inherited: string[] }>;
  /** The conversations that changed at or after `since`, without those of sub-agents. */
  list(folder: string, since: number): Promise<ConversationSummary[]>;
  /** What a transcript's last records say of the context and the rate limits, beyond the usage of its last response. */
  gaugesIn?(path: string): Promise<Gauges>;
  /** Every transcript in the folder, sub-agents' included, for the search index. */
  stored(folder: string): Stored[] | Promise<Stored[]>;
  /** The conversation that a running agent is in, where its files or arguments say so for certain. */
  ofProcess?(process: AgentProcess): Promise<string | undefined>;
}
