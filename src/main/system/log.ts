import { once } from 'node:events';
import { type Logger, pino } from 'pino';
import { createStream, type RotatingFileStream } from 'rotating-file-stream';

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>;

export const LOG_FILE = 'engine.log';

export function openLog(folder: string): { log: Log; close(): Promise<unknown> } {
  let hasFailed = false;
  // A full disk must not take the engine down with the log.
  const open = (): RotatingFileStream =>
    createStream(LOG_FILE, { path: folder, size: '2M', rotate: 3, mode: 0o600 })
      .once('error', () => (hasFailed = true))
      .on('error', () => {});
  let stream = open();

  /** A stream that has failed writes no more, and may have left half a line. */
  function write(line: string): void {
    if (!hasFailed) return void stream.write(line);
    hasFailed = false;
    stream.destroy();
    stream = open();
    stream.write(`\n${line}`);
  }

  return {
    log: pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, { write }),
    close: async () => hasFailed || once(stream.end(), 'finish').catch(() => {}),
  };
}
