import { z } from 'zod';
import type { Session } from '../session.ts';
import { MAX_SIZE, MIN_SIZE, type PortSize } from '../terminal-port.ts';
import { session } from './fields.ts';
import { returns } from './operation.ts';

export const terminalSize = z.object({
  cols: z.int().min(MIN_SIZE.cols).max(MAX_SIZE.cols),
  rows: z.int().min(MIN_SIZE.rows).max(MAX_SIZE.rows),
});

const colour = z.string().regex(/^#[0-9a-f]{6}$/);
export const terminalColours = z.object({ foreground: colour, background: colour });

export interface Drawing {
  /** A paint rebuilds the terminal from a reset. */
  type: 'paint' | 'output';
  base64: string;
  /** What a paint was made for. */
  size?: PortSize;
}

/** A terminal over the socket, for the user only. A connection has one viewer, which ends with it. */
export const viewerOperations = {
  'viewer.open': returns<Session>()(
    z.object({
      session,
      size: terminalSize,
      /** False where an open terminal does not mean that the user sees it, so that a finished turn stays unread. */
      isWatched: z.boolean().default(true),
    }),
  ),
  /** Reports the last answer as drawn, and waits for more. Null once there is no viewer. */
  'viewer.read': returns<Drawing[] | null>()(z.object({})),
  /** Does nothing without a viewer, so that keys sent again to the next engine are not typed twice. */
  'viewer.send': returns<void>()(
    z.object({
      base64: z.base64().optional(),
      paste: z.string().optional(),
      size: terminalSize.optional(),
      colours: terminalColours.optional(),
    }),
  ),
};
