/** One model of a conversation, for all agents. `at` is in milliseconds since the epoch. */
export type Entry = { at?: number } & (
  | { kind: 'user'; text: string }
  | { kind: 'assistant'; text: string }
  | { kind: 'reasoning'; text: string }
  | { kind: 'tool-call'; id: string; tool: string; input: unknown }
  | { kind: 'tool-result'; id: string; text: string; isError: boolean }
  | { kind: 'error'; text: string }
  | { kind: 'interrupted' }
  | ({ kind: 'usage' } & Usage)
);

/** The tokens of one model response. Agents repeat it, so the last entry with an `id` is the one that counts. */
export interface Usage {
  /** Unique among all of an agent's conversations, and the same in each fork or copy that holds the response. */
  id: string;
  model?: string;
  /** Without the cached tokens. */
  input: number;
  /** With the reasoning. */
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In US dollars, where the agent reports it. */
  cost?: number;
  /** It was spent beside the conversation, as by a sub-agent or on a summary, and says nothing of its context. */
  isAside?: true;
  /** Marks what a fork has inherited, for an agent whose forks also inherit their start time. */
  isCopy?: true;
}
