// What a test scripts. A step says what the model does; each wire says it in its own agent's terms.

/** A tool use, before it is given an agent's name and arguments for it. */
export type Action =
  | { type: 'shell'; command: string }
  | { type: 'question'; text: string; options: string[] }
  | { type: 'subAgent'; prompt: string }
  | { type: 'tool'; name: string; input: Record<string, unknown> };

export type ErrorStatus = 400 | 401 | 429 | 500;

export interface HttpError {
  type: 'error';
  status: ErrorStatus;
  message: string;
  /** How many more requests it fails. */
  remaining: number;
  /** When a usage limit ends. */
  resetsAt?: number;
}

export interface Gate {
  type: 'gate';
  /** Resolves once a reply is held here. */
  reached: Promise<void>;
  /** Lets the held replies go on. The gate then stays open. */
  release(): void;
  /** The server's side: arrives, and waits for the release. */
  pass(): Promise<void>;
}

export type Step = { type: 'text' | 'reasoning'; text: string } | Action | HttpError | Gate;

/** A program on the sandbox's PATH that runs its argument, and that every installed agent's user has allowed. */
export const PREAPPROVED = 'preapproved';

const ERROR_MESSAGES: Record<ErrorStatus, string> = {
  400: 'The mock model refused the request.',
  401: 'The API key is not valid.',
  429: 'You have reached your usage limit.',
  500: 'The mock model broke down.',
};

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Text. Several in a row are chunks of one message. */
export const say = (text: string): Step => ({ type: 'text', text });

export const think = (text: string): Step => ({ type: 'reasoning', text });

/** The DONE line, on a line of its own. */
export const done = (status: 'ok' | 'fail', summary: string): Step =>
  say(`\n\n===AGENTDECK_DONE=== status=${status} summary=${summary}`);

/** A command that raises the permission prompt. Make it write: Claude Code runs `ls` and the like unasked. */
export const shell = (command: string): Step => ({ type: 'shell', command });

export const shellUnasked = (command: string): Step => shell(`${PREAPPROVED} ${shellQuote(command)}`);

/** A question with two to four options. */
export const ask = (text: string, options: string[]): Step => ({ type: 'question', text, options });

/** Starts a sub-agent, whose `prompt` can have a script of its own. Claude Code and Codex do not wait for it. */
export const subAgent = (prompt: string): Step => ({ type: 'subAgent', prompt });

/** Any tool, by the agent's own name for it. */
export const tool = (name: string, input: Record<string, unknown> = {}): Step => ({
  type: 'tool',
  name,
  input,
});

/** Fails the request and its retries; with `times`, only that many. A 429 is a used-up quota. */
export const httpError = (
  status: ErrorStatus,
  {
    message = ERROR_MESSAGES[status],
    times = Infinity,
    resetsAt,
  }: { message?: string; times?: number; resetsAt?: number } = {},
): Step => ({ type: 'error', status, message, remaining: times, resetsAt });

/** Holds the reply: before its first byte when it comes first, and otherwise in mid-stream. */
export function gate(): Gate {
  const arrival = Promise.withResolvers<void>();
  const opening = Promise.withResolvers<void>();
  return {
    type: 'gate',
    reached: arrival.promise,
    release: () => opening.resolve(),
    pass() {
      arrival.resolve();
      return opening.promise;
    },
  };
}
