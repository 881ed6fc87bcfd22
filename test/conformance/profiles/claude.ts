import { expect } from 'vitest';
import clis from '../../clis/package.json' with { type: 'json' };
import type { Profile } from '../profile.ts';

export const claude: Profile = {
  agent: 'claude',
  label: 'Claude Code',
  version: clis.dependencies['@anthropic-ai/claude-code'],
  interrupt: ['\x1b'],
  clearDraft: ['\x15'],
  async clear(agent) {
    await agent.type('/clear');
    await expect
      .poll(async () => (await agent.screen()).split('Claude Code v').at(-1))
      .not.toContain('after compaction');
  },
  compactCommand: '/compact',
  compacted: /Conversation compacted/,
  exitCommand: '/exit',
};
