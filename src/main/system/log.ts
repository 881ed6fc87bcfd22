import { once } from 'node:events';
import { type Logger, pino } from 'pino';
import { createStream } from 'rotating-file-stream';

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>;

export const LOG_FILE = 'engine.log';

export function openLog(folder: string): { log: Log; close(): Promise<unknown> } {
  const stream = createStream(LOG_FILE, { path: folder, size: '2M', rotate: 3, mode: 0o600 });
  // A full disk must not take the engine down with the log.
  stream.on('error', () => {});
  return {
    log: pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, stream),
    close: async () => stream.destroyed || once(stream.end(), 'finish').catch(() => {}),
  };
}
