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

/** The tokens of one model request. Agents repeat it, so the last entry with an `id` is the one that counts. */
export interface Usage {
  id: string;
  model?: string;
  /** Without the cached tokens. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** In US dollars, where the agent reports it. */
  cost?: number;
}
