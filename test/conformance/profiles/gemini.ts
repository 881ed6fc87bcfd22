import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { gemini as adapter } from '../../../src/main/agents/gemini/gemini.ts';
import clis from '../../clis/package.json' with { type: 'json' };
import type { Profile } from '../profile.ts';
import type { Subject } from '../subject.ts';

const EMPTY_LINE_IN_INPUT = /^ > .*\n *\n▀/m;

/**
 * Gemini takes an Enter for a new line until a timer of its own has run after the paste and it has drawn again, which
 * on a busy machine can take any time. Its user then sees the empty line, deletes it and presses Enter again.
 */
async function submit(agent: Subject, text: string): Promise<void> {
  const isInInput = (screen: string) =>
    adapter.readScreen({ lines: screen.split('\n') })?.draft?.includes(text);
  await agent.sandbox.call('session.press', { session: agent.title, paste: text, keys: [] });
  await expect.poll(async () => isInInput(await agent.screen())).toBe(true);
  await pause(adapter.pauseBeforeEnterMs);
  await agent.press('\r');
  let isDeleting = false;
  await expect
    .poll(async () => {
      const screen = await agent.screen();
      if (!isInInput(screen)) return 'submitted';
      const hasEmptyLine = EMPTY_LINE_IN_INPUT.test(screen.slice(screen.lastIndexOf('▄')));
      if (hasEmptyLine !== isDeleting) await agent.press(hasEmptyLine ? '\x7f' : '\r');
      isDeleting = hasEmptyLine;
      return screen;
    })
    .toBe('submitted');
}

export const gemini: Profile = {
  agent: 'gemini',
  label: 'Gemini CLI',
  version: clis.dependencies['@google/gemini-cli'],
  interrupt: ['\x1b'],
  clearDraft: ['\x15'],
  submit,
  async clear(agent) {
    await agent.type('/clear');
    await expect
      .poll(async () => (await agent.screen()).split('Gemini CLI v').at(-1))
      .toMatch(/^(?!.*after compaction).*Type your message/s);
  },
  compactCommand: '/compress',
  compacted: /Chat history compressed|Compression was not beneficial|compression did not reduce/,
  exitCommand: '/quit',
  usageLimitAnswer: 'Stop',
  lacks: { 'Background work': 'A turn waits for its sub-agents.' },
};
