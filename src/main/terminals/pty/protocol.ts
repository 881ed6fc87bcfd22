import type { Socket } from 'node:net';
import type { TerminalColours } from '../../../shared/terminal-port.ts';
import type { Screen, TerminalExit, TerminalInfo, TerminalSize, TerminalSpec } from '../terminal-host.ts';

/** An engine also talks to the hosts of earlier versions while they have terminals, so these shapes only grow. */
export interface Operations {
  list(input: object): TerminalInfo[];
  spawn(input: TerminalSpec): TerminalInfo;
  dispose(input: { id: string }): void;
  /** The bytes are the frame's body. */
  write(input: { id: string }): void;
  paste(input: { id: string; text: string }): void;
  bracketsPaste(input: { id: string }): boolean;
  screen(input: { id: string }): Screen;
  colouredLines(input: { id: string }): string[];
  text(input: { id: string; colors: boolean }): string;
  /** Says which events the engine wants of a terminal. Each call for screens brings the current one. */
  observe(input: {
    id: string;
    screens: boolean;
    isGlance: boolean;
    statuses: boolean;
    titles: boolean;
  }): void;
  /** The rest are for a connection that serves one viewer. */
  view(input: { id: string; size: TerminalSize }): void;
  resize(input: { id: string; size: TerminalSize }): void;
  setColours(input: TerminalColours): void;
  acknowledge(input: { byteCount: number }): void;
}

export type Operation = keyof Operations;
export type InputOf<Name extends Operation> = Parameters<Operations[Name]>[0];

/** Without a serial number, nothing is answered. */
export interface Request<Name extends Operation = Operation> {
  serial?: number;
  name: Name;
  input: InputOf<Name>;
}

export type HostEvent =
  | { type: 'exit'; id: string; exit: TerminalExit }
  | { type: 'screen'; id: string; screen: Screen }
  | { type: 'status' | 'title'; id: string; payload: string }
  | { type: 'paint'; size: TerminalSize }
  | { type: 'output' }
  | { type: 'closed' };

export type FromHost = HostEvent | { type: 'reply'; serial: number; value?: unknown; error?: string };

/** A frame is the lengths of its two parts, a JSON message, and a body of plain bytes. */
const LENGTHS_BYTES = 8;

export function sendFrame(
  socket: Socket,
  message: Request | FromHost,
  body: Uint8Array = new Uint8Array(),
): void {
  if (!socket.writable) return;
  const json = Buffer.from(JSON.stringify(message));
  const lengths = Buffer.allocUnsafe(LENGTHS_BYTES);
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  socket.write(Buffer.concat([lengths, json, body]));
}

/**
 * Returns a function that takes a stream of frames in any pieces. After a frame that is too long or no JSON object,
 * nothing tells where the next begins: `onFault` is called, and the rest is dropped.
 */
export function parseFrames<Message>(
  onFrame: (message: Message, body: Buffer) => void,
  onFault: () => void,
  maxBytes = Infinity,
): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let missing = LENGTHS_BYTES;
  let isBroken = false;
  function fail(): void {
    [isBroken, pieces] = [true, []];
    onFault();
  }
  return (chunk) => {
    if (isBroken) return;
    pieces.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    let rest = Buffer.concat(pieces);
    for (;;) {
      const hasLengths = rest.length >= LENGTHS_BYTES;
      const jsonEnd = LENGTHS_BYTES + (hasLengths ? rest.readUInt32BE(0) : 0);
      const end = jsonEnd + (hasLengths ? rest.readUInt32BE(4) : 0);
      if (end > maxBytes) return fail();
      [pieces, missing] = [[rest], end - rest.length];
      if (missing > 0) return;
      const message = objectIn(rest.toString('utf8', LENGTHS_BYTES, jsonEnd));
      if (!message) return fail();
      const body = rest.subarray(jsonEnd, end);
      // Before the handler, which may throw.
      pieces = [(rest = rest.subarray(end))];
      onFrame(message as Message, body);
    }
  };
}

function objectIn(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return value instanceof Object ? value : undefined;
  } catch {
    return undefined;
  }
}
