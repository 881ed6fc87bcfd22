import type { Client } from '../../../client/client.ts';
import type { Input } from '../../../shared/contract.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { FromHost, ToHost } from '../../../shared/link-wire.ts';

/** What may be on its way undrawn. Past it nothing is read, and the engine repaints in place of a backlog. */
const WINDOW_BYTES = 256 * 1024;

export interface RelayedTerminal {
  send(input: Input<'viewer.send'>): void;
  drawn(byteCount: number): void;
  close(): void;
}

/** Sends a terminal's output unasked, so that a key's echo takes one round trip. It owns the client. */
export function relayTerminal(
  { call, close }: Client,
  { terminal, open }: Extract<ToHost, { open: unknown }>,
  tell: (frame: FromHost) => void,
): RelayedTerminal {
  let { size } = open;
  let undrawn = 0;
  let onDrawn: (() => void) | undefined;

  async function view(): Promise<void> {
    const { terminalId } = await call('viewer.open', { session: open.session, size, isWatched: false });
    if (terminalId !== open.terminalId) throw new Error('The session has been restarted.');
  }

  async function pass(): Promise<never> {
    await opened;
    tell({ terminal, opened: true });
    for (;;) {
      while (undrawn > WINDOW_BYTES) await new Promise<void>((resolve) => (onDrawn = resolve));
      const drawings = await call('viewer.read', {});
      // The session has ended, or only the engine has.
      if (!drawings) await (opened = view());
      else if (drawings.length > 0) tell({ terminal, drawings });
      for (const { base64 } of drawings ?? []) undrawn += Buffer.byteLength(base64, 'base64');
    }
  }

  let opened = view();
  pass().catch((error: unknown) => tell({ terminal, closed: messageOf(error) }));
  return {
    send(input) {
      size = input.size ?? size;
      opened.then(() => call('viewer.send', input)).catch(() => {});
    },
    drawn(byteCount) {
      undrawn = Math.max(0, undrawn - byteCount);
      onDrawn?.();
    },
    close,
  };
}
