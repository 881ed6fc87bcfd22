import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explainFailure, sharedSubject } from '../agents/real-agent.ts';
import { claude } from '../conformance/profiles/claude.ts';
import { gemini } from '../conformance/profiles/gemini.ts';
import { opencode } from '../conformance/profiles/opencode.ts';
import { pi } from '../conformance/profiles/pi.ts';
import type { Subject } from '../conformance/subject.ts';
import { countsEachResponseOnce, RESPONSE_TOKENS } from '../usage/real-usage.ts';

const contextOf = ({ sandbox, title }: Subject) => sandbox.call('usage.context', { session: title });

describe.for([
  [gemini, { hasCacheWrites: false, hasSubAgents: true }],
  [opencode, { hasCacheWrites: false, hasSubAgents: true }],
  [pi, { hasCacheWrites: true, hasSubAgents: false, contextSize: 128_000 }],
] as const)('$0.label', async ([profile, expected]) => {
  const agent = await sharedSubject(profile);

  test(
    'counts each response once, and shows no stale context after a compaction',
    { timeout: 240_000 },
    async () => {
      explainFailure(agent);
      await countsEachResponseOnce(agent, expected);
      await agent.prompt('one more job');
      await agent.until('finished');
      await agent.type(profile.compactCommand);
      await expect.poll(() => contextOf(agent)).toBeNull();
    },
  );
});

describe('OpenCode with a model that it knows', async () => {
  const agent = await sharedSubject(opencode);

  test('reports the size of its context, and its cost', async () => {
    const path = join(agent.sandbox.home, '.config/opencode/opencode.json');
    const config = JSON.parse(readFileSync(path, 'utf8'));
    config.provider.mock.models = {
      m1: { limit: { context: 200_000, output: 8000 }, cost: { input: 10, output: 50, cache_read: 1 } },
      small: { limit: { context: 9000, output: 1000 } },
    };
    writeFileSync(path, JSON.stringify(config));
    await agent.start();
    await agent.until('idle');
    await agent.converse('hello');
    await expect.poll(() => contextOf(agent)).toMatchObject({ tokens: RESPONSE_TOKENS, size: 200_000 });
    expect((await agent.sandbox.json('usage')).total).toMatchObject({
      cost_usd: 0.0086,
      cost_is_partial: false,
    });
  });
});

describe('Claude Code in a project with a status line', async () => {
  const agent = await sharedSubject(claude);

  test('shows that one, and still has a context size', async () => {
    mkdirSync(join(agent.folder, '.claude'));
    const statusLine = { type: 'command', command: 'echo Of the project' };
    writeFileSync(join(agent.folder, '.claude', 'settings.json'), JSON.stringify({ statusLine }));
    await agent.start();
    await agent.until('idle');
    await agent.converse('hello');
    await expect.poll(() => agent.screen()).toContain('Of the project');
    await expect.poll(() => contextOf(agent)).toMatchObject({ tokens: RESPONSE_TOKENS, size: 1_000_000 });
  });
});
