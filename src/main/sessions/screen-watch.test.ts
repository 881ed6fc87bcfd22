import { expect, onTestFinished, test } from 'vitest';
import type { Adapter } from '../agents/adapter.ts';
import type { Phase } from '../agents/signals.ts';
import type { Observer, Screen, TerminalHost } from '../terminals/terminal-host.ts';
import { ScreenWatch } from './screen-watch.ts';
import type { Status } from './status.ts';

const showing = (phase: Phase): Screen => ({ lines: [phase], title: '', cursor: { row: 0, col: 0 } });

test('a dialog that opens and closes between two reports of the host does not stay up', async () => {
  let screen = showing('idle');
  let phase: Phase = 'idle';
  const phases: Phase[] = [];
  const watch = new ScreenWatch({
    terminalId: 'one',
    adapter: {
      readScreen: ({ lines }: Screen) => ({
        phase: lines[0],
        question: lines[0] === 'waiting' ? { isUnreported: true } : undefined,
      }),
    } as unknown as Adapter,
    host: {
      observe(_id: string, observer: Observer) {
        queueMicrotask(() => {
          observer.onScreen?.(screen);
          screen = showing('waiting');
        });
        return () => {};
      },
      screen: () => Promise.resolve(screen),
    } as unknown as TerminalHost,
    status: () => ({ phase }) as Status,
    draft: () => '',
    onReading(reading) {
      phase = reading.phase;
      phases.push(phase);
      screen = showing('idle');
    },
  });
  onTestFinished(() => watch.close());
  watch.update();
  await expect.poll(() => phases).toEqual(['waiting', 'idle']);
});
