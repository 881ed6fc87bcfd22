import { expect } from 'vitest';
import clis from '../../clis/package.json' with { type: 'json' };
import type { Profile } from '../profile.ts';

export const codex: Profile = {
  agent: 'codex',
  label: 'Codex',
  version: clis.dependencies['@openai/codex'],
  interrupt: ['\x1b'],
  async clear(agent) {
    await agent.type('/clear');
    await expect.poll(() => agent.screen()).not.toContain('after compaction');
  },
  compactCommand: '/compact',
  compacted: /Context compacted/,
  exitCommand: '/quit',
  lacks: {
    'Background work':
      'A sub-agent’s end begins no turn. That it shows as working until then has a test of its own.',
  },
};
