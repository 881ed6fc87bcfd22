import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import clis from '../../clis/package.json' with { type: 'json' };
import type { Profile } from '../profile.ts';

export const pi: Profile = {
  agent: 'pi',
  label: 'Pi',
  version: clis.dependencies['@earendil-works/pi-coding-agent'],
  interrupt: ['\x1b'],
  async clear(agent) {
    await agent.type('/new');
    await expect.poll(() => agent.screen()).toContain('New session started');
  },
  compactCommand: '/compact',
  compacted: /Compacted from/,
  exitCommand: '/quit',
  continuesAfterDenial: true,
  prepareUntrusted(folder) {
    mkdirSync(join(folder, '.pi'));
    writeFileSync(join(folder, '.pi', 'settings.json'), '{}');
  },
  lacks: {
    Question: 'It has no tool that asks. An extension’s questions are read and answered.',
    'Sub-agent': 'It has no sub-agents.',
    'Background work': 'It runs nothing in the background.',
  },
};
