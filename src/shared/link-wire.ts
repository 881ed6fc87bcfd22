import type { Input } from './contract.ts';
import type { Drawing } from './contract/viewers.ts';
import type { PortSize } from './terminal-port.ts';
import type { ResponseFrame } from './wire.ts';

// A link carries one JSON object a line over ssh's stdio. Nothing that a host sends is a request.

/** Followed by the command line as base64 JSON, which means the same to every login shell. */
export const PACKED = '--packed';

/** The host's first line. Whatever its shell's startup files print comes before it. */
export const GREETING = 'muster-link-ready';

/** Each end sends an empty line this often, since neither is told when the other loses power or its network. */
export const BEAT_MS = 5000;

export type ToHost =
  | { id: string; name: string; input: unknown; isAgent?: boolean }
  | { terminal: number; open: { session: string; terminalId: string; size: PortSize } }
  | { terminal: number; send: Input<'viewer.send'> }
  | { terminal: number; drawn: number }
  | { terminal: number; close: true };

export type FromHost =
  | ResponseFrame
  /** Another engine has taken over on the host, and pushes may have been missed. */
  | { resumed: true }
  | { terminal: number; opened: true }
  | { terminal: number; drawings: Drawing[] }
  | { terminal: number; closed: string };
