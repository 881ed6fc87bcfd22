import type { AgentName } from '../rig/agents/index.ts';
import type { Subject } from './subject.ts';

/** Which of an agent's signals Muster may use. */
export const MODES = {
  'all signals': '',
  'hooks and screen': 'status_enabled = false',
  'screen rules alone': 'hooks_enabled = false\nstatus_enabled = false',
};

export type Mode = keyof typeof MODES;

/** What a user of one agent does differently. */
export interface Profile {
  agent: AgentName;
  label: string;
  /** Of the CLI that the tests drive. */
  version: string;
  /** The keys that stop a turn. */
  interrupt: string[];
  /** The keys that empty the input box, where an interrupted prompt returns to it. */
  clearDraft?: string[];
  /** For an agent that does not always take a paste and an Enter: how its user gets a text submitted. */
  submit?(agent: Subject, text: string): Promise<void>;
  /** Begins a new conversation, and resolves when the screen shows it. */
  clear(agent: Subject): Promise<void>;
  compactCommand: string;
  /** What the screen shows once compaction is over. */
  compacted: RegExp;
  exitCommand: string;
  /** Whether the turn goes on after a denial, with the model being told. */
  continuesAfterDenial?: boolean;
  /** For an agent that asks what to do at a usage limit: the option that gives up. */
  usageLimitAnswer?: string;
  /** Makes a folder one that the agent asks trust for. */
  prepareUntrusted?(folder: string): void;
  /** Scenarios that the agent has nothing like, with the reason. */
  lacks?: Record<string, string>;
}
