import { expect, onTestFinished, test } from 'vitest';
import type { Adapter } from '../agents/adapter.ts';
import type { Phase } from '../agents/signals.ts';
import type { Observer, Screen, TerminalHost } from '../terminals/terminal-host.ts';
import { ScreenWatch } from './screen-watch.ts';
import { initialStatus, type Status } from './status.ts';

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

test.for([
  ['half erased is no new question', 'busy', ['busy']],
  ['followed by another is a new question', 'Run b', ['Run b']],
] as const)('a dialog that is %s', async ([, next, expected]) => {
  const frame = (line: string): Screen => ({ ...showing('idle'), lines: [line] });
  const question = { kind: 'permission', summary: 'Run a', id: 'first' };
  const seen: string[] = [];
  const watch = new ScreenWatch({
    terminalId: 'one',
    adapter: {
      readScreen: ({ lines: [summary] }: Screen) =>
        summary === 'busy' ? { phase: 'busy' } : { phase: 'waiting', question: { ...question, summary } },
    } as unknown as Adapter,
    host: {
      observe(_id: string, observer: Observer) {
        queueMicrotask(() => observer.onScreen?.(frame('Run')));
        return () => {};
      },
      screen: () => Promise.resolve(frame(next)),
    } as unknown as TerminalHost,
    status: () => ({ ...initialStatus(0), phase: 'waiting', question }) as Status,
    draft: () => '',
    onReading: (reading) => seen.push(reading.question?.summary ?? reading.phase),
  });
  onTestFinished(() => watch.close());
  watch.update();
  await expect.poll(() => seen).toEqual(expected);
});
