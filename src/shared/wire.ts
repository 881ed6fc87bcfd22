import type { ErrorData } from './errors.ts';
import type { Push } from './workspace.ts';

// The socket carries one JSON object a line, in both directions.

/** Rises when a client and an engine of different numbers could no longer understand each other. */
export const PROTOCOL_VERSION = 1;

/** The longest request that the engine reads. */
export const MAX_REQUEST_BYTES = 8 * 1024 * 1024;

/** Asks for pushes on this connection, in place of an operation's name. */
export const SUBSCRIBE = 'subscribe';

/** Who asks, in the caller's own word. Between processes of one user this is a guard rail, not a boundary. */
export interface Caller {
  pid: number;
  /** From MUSTER_SESSION_ID. */
  sessionId?: string;
  /** Set by the MCP server: the caller is an agent wherever it runs, and may launch only named agents. */
  isAgent?: boolean;
}

export interface RequestFrame {
  protocol: number;
  /** Unique to one request. A client that lost its connection sends the same id again, which is safe. */
  id: string;
  name: string;
  input: unknown;
  caller?: Caller;
  /** Without it, the home's default profile. */
  profile?: string;
}

export type ResponseFrame =
  { id: string; result?: unknown } | { id: string | null; error: ErrorData } | { push: Push };
