import { expect } from 'vitest';
import clis from '../../clis/package.json' with { type: 'json' };
import type { Profile } from '../profile.ts';

export const opencode: Profile = {
  agent: 'opencode',
  label: 'OpenCode',
  version: clis.dependencies['opencode-ai'],
  interrupt: ['\x1b', '\x1b'],
  async clear(agent) {
    await agent.type('/new');
    await expect.poll(() => agent.screen()).toContain('Ask anything');
  },
  compactCommand: '/compact',
  compacted: /▣ +Compaction · \S+ · \d/,
  exitCommand: '/exit',
  lacks: {
    'Background work': 'A turn waits for its sub-agents, unless an experiment is turned on.',
    'Trust dialog': 'It trusts every folder.',
  },
};
