import { expect } from 'vitest';
import type { Profile } from '../profile.ts';

export const gemini: Profile = {
  agent: 'gemini',
  label: 'Gemini CLI',
  interrupt: ['\x1b'],
  clearDraft: ['\x15'],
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
