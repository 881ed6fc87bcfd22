import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ViewerFlow } from './viewer-flow.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A flow that has painted its screen and history, for a viewer that draws at once unless it is stalled. */
function openFlow() {
  const state = { paints: [], streamed: 0, paused: false, stalled: false, owed: 0 };
  const draw = (bytes) => {
    state.owed += bytes.length;
    if (state.stalled) return;
    const count = state.owed;
    state.owed = 0;
    flow.acknowledge(count);
  };
  const flow = new ViewerFlow(
    {
      pause: () => (state.paused = true),
      resume: () => (state.paused = false),
      requestSnapshot(withHistory) {
        state.paused = false;
        flow.paint(Buffer.from(withHistory ? 'history' : 'screen'), { cols: 80, rows: 24 });
      },
    },
    {
      paint(snapshot) {
        state.paints.push(String(snapshot));
        draw(snapshot);
      },
      write(output) {
        state.streamed += output.length;
        draw(output);
      },
    },
  );
  flow.repaint();
  vi.runAllTimers();
  expect(state.paints.splice(0)).toEqual(['screen', 'history']);
  function print(bytesPerMs, ms) {
    for (let passed = 0; passed < ms; passed++) {
      if (!state.paused) flow.output(new Uint8Array(bytesPerMs));
      vi.advanceTimersByTime(1);
    }
  }
  return { state, print, catchUp: () => ((state.stalled = false), draw('')) };
}

test('steady output is streamed whole', () => {
  const { state, print } = openFlow();
  print(500, 5000);
  expect(state).toMatchObject({ paints: [], streamed: 2_500_000 });
});

test('a flood is shown as a few screens, its end at once, and then the history', () => {
  const { state, print } = openFlow();
  print(30_000, 2100);
  expect(state.streamed).toBeLessThan(500_000);
  expect(state.paints.splice(0)).toEqual(Array(8).fill('screen'));
  vi.advanceTimersByTime(40);
  expect(state.paints).toEqual(['screen']);
  vi.runAllTimers();
  expect(state).toMatchObject({ paints: ['screen', 'history'], paused: false });
});

test('a stalled viewer is sent nothing more until it has caught up', () => {
  const { state, print, catchUp } = openFlow();
  state.stalled = true;
  print(500, 10_000);
  expect(state.streamed).toBeLessThan(600_000);
  expect([state.paints, state.paused, vi.getTimerCount()]).toEqual([[], true, 0]);
  catchUp();
  vi.runAllTimers();
  expect(state).toMatchObject({ paints: ['screen', 'history'], paused: false });
});
