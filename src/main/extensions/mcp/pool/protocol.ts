import type { McpDefinition } from '../../../../shared/mcp.ts';
import type { Environment } from '../../../system/environment.ts';

// The pool's socket carries MCP's own lines of JSON-RPC, with a few methods added.

export interface ServerSpec {
  name: string;
  /** Sessions whose specs have the same key share a process. */
  key: string;
  /** With its references filled in. */
  server: McpDefinition;
  /** What lies under the server's own variables. */
  baseEnv: Environment;
  /** For a server with an address: what to start first, and the socket of the pool that does. */
  starter?: HttpServerSpec & { socket: string };
}

/** The process behind a server that is reached by its address. */
export interface HttpServerSpec {
  spec: ServerSpec;
  /** It is up once this answers. */
  readyUrl: string;
  timeoutMs: number;
}

/** With an `HttpServerSpec`. It is answered once that server is up, and keeps it so until the connection ends. */
export const HOLD = 'muster/hold';
/** With `{ spec, isKeeper }`. Once it is answered, the connection is an MCP session with that server. */
export const JOIN = 'muster/join';
/** Stands for the end of a session's input, which `cat` cannot pass on. */
export const LEAVE = 'muster/leave';
export const STATUS = 'muster/status';
/** With `{ name }`. */
export const STOP = 'muster/stop';
