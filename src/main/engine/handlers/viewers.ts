import { addAbortListener } from 'node:events';
import type { Drawing } from '../../../shared/contract/viewers.ts';
import { MusterError } from '../../../shared/errors.ts';
import { findSession } from '../../registry/find-session.ts';
import { callerOf } from '../../sessions/caller.ts';
import { viewTerminal } from '../../sessions/view-terminal.ts';
import { Listeners } from '../../system/listeners.ts';
import type { Viewer } from '../../terminals/terminal-host.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

const PATIENCE_MS = 60_000;

interface Attachment {
  viewer: Viewer;
  read(): Promise<Drawing[] | null>;
  close(): void;
}

async function attach(
  { lifecycle, statuses, closing }: EngineParts,
  { id, terminalId, isWatched }: { id: string; terminalId: string; isWatched: boolean },
  size: { cols: number; rows: number },
  hungUp: AbortSignal,
): Promise<Attachment> {
  const changed = new Listeners();
  const unread: (Omit<Drawing, 'base64'> & { bytes: Buffer })[] = [];
  let undrawn = 0;
  let isOver = false;
  const take =
    (type: Drawing['type']) =>
    (bytes: Uint8Array, painted?: Drawing['size']): void => {
      unread.push({ type, size: painted, bytes: Buffer.from(bytes) });
      changed.emit();
    };
  const end = (): void => {
    isOver = true;
    changed.emit();
  };
  const viewer = await viewTerminal(lifecycle, terminalId, size, {
    paint: take('paint'),
    write: take('output'),
    closed: end,
  });
  const unwatch = isWatched ? statuses.watchToo(id) : undefined;
  const listener = addAbortListener(AbortSignal.any([hungUp, closing]), close);

  function close(): void {
    listener[Symbol.dispose]();
    unwatch?.();
    viewer.close();
    end();
  }

  async function read(): Promise<Drawing[] | null> {
    if (undrawn > 0 && !isOver) viewer.acknowledge(undrawn);
    if (unread.length === 0 && !isOver) await changed.until(() => true, PATIENCE_MS);
    const drawings = unread.splice(0);
    undrawn = drawings.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (isOver && drawings.length === 0) return null;
    return drawings.map(({ bytes, ...drawing }) => ({ ...drawing, base64: bytes.toString('base64') }));
  }

  return { viewer, read, close };
}

export function viewerHandlers(parts: EngineParts): Handlers<Named<'viewer'>> {
  const { registry, lifecycle, view } = parts;
  const byConnection = new WeakMap<AbortSignal, Attachment>();

  return {
    'viewer.open': async ({ session: name, size, isWatched }, { caller, hungUp }) => {
      if (!hungUp) throw new MusterError('INVALID_OPERATION', 'A viewer needs a connection to the socket.');
      const sender = await callerOf(parts, caller);
      if (sender?.isAgent) {
        throw new MusterError(
          'NOT_ALLOWED',
          'Only the user may attach to a session, not an agent. Use "muster session output" or "muster session send".',
        );
      }
      const session = await lifecycle.exclusively(findSession(registry, name).id, ({ id }) => view(id));
      const { id, title, state, terminalId } = session;
      if (id === sender?.session?.id)
        throw new MusterError('INVALID_OPERATION', `This command already runs inside "${title}".`);
      if (!terminalId) {
        const cause =
          state === 'queued'
            ? 'is queued. Attach once it has started'
            : `is not running. Start it with "muster session start ${id} --attach"`;
        throw new MusterError('SESSION_ENDED', `"${title}" ${cause}.`);
      }
      byConnection.get(hungUp)?.close();
      byConnection.delete(hungUp);
      byConnection.set(hungUp, await attach(parts, { id, terminalId, isWatched }, size, hungUp));
      return session;
    },

    'viewer.read': (_input, { hungUp }) => (hungUp && byConnection.get(hungUp)?.read()) ?? null,

    'viewer.send': ({ base64, paste, size, colours }, { hungUp }) => {
      const viewer = hungUp && byConnection.get(hungUp)?.viewer;
      if (base64) viewer?.input(Buffer.from(base64, 'base64'));
      if (paste) viewer?.paste(paste);
      if (size) viewer?.resize(size);
      if (colours) viewer?.setColours(colours);
    },
  };
}
