import { globSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { explainFailure, sharedSubject } from '../agents/real-agent.ts';
import { tmux } from '../cli/helpers.ts';
import { PROFILES } from '../conformance/profiles/index.ts';
import { Subject } from '../conformance/subject.ts';
import { processesMentioning } from '../rig/processes.ts';

/** Chooses the only other conversation of the folder. */
async function pick(agent, command, shown, ...keys) {
  await agent.type(command);
  await agent.untilAsked({ kind: 'dialog' });
  await expect.poll(() => agent.screen()).toContain(shown);
  await agent.press(...keys, '\r');
  await agent.expectEvents({ kind: 'blocked' });
}

const RESUME = {
  claude: (agent, id) => agent.type(`/resume ${id}`),
  codex: (agent, id) => agent.type(`/resume ${id}`),
  async gemini(agent) {
    await pick(agent, '/resume', '❯ #1');
    await expect.poll(() => agent.screen()).toContain('You said: the first topic');
    await agent.until('idle');
    // Its /resume fires no hook, so only the next prompt names the conversation.
    await agent.converse('still there');
  },
  opencode: (agent) => pick(agent, '/sessions', 'Mock conversation'),
  pi: (agent) => pick(agent, '/resume', 'the first topic'),
};

/** A flag of each agent that changes nothing else here. */
const FLAGS = {
  claude: '--verbose',
  codex: '--no-alt-screen',
  gemini: '--approval-mode=auto_edit',
  opencode: '--log-level=ERROR',
  pi: '--no-skills',
};

describe.for(PROFILES)('$label', { timeout: 300_000 }, async (profile) => {
  const agent = await sharedSubject(profile);
  const { sandbox, folder } = agent;
  const history = ['the first topic', ...(profile.agent === 'gemini' ? ['still there'] : []), 'go on'];
  beforeEach(() => explainFailure(agent));

  test('restarts in the conversation that the user resumed inside it', async () => {
    const earlier = await agent.another('earlier');
    await earlier.until('idle');
    await earlier.converse('the first topic');
    const { conversationId } = await earlier.get();
    await earlier.muster('remove', '--force');

    await agent.start(`--extra-arg=${FLAGS[profile.agent]}`, '--wrapper', 'env WRAPPED=yes {command}');
    await agent.until('idle');
    await RESUME[profile.agent](agent, conversationId);
    await expect.poll(() => agent.get()).toMatchObject({ conversationId });
    await agent.muster('restart');
    await expect.poll(async () => (await agent.get()).state).toMatch(/idle|finished/);
    expect(await agent.converse('go on')).toEqual(history);
  });

  test('has a fork that restarts with the history, the flag and the wrapper, under an id of its own', async () => {
    await agent.muster('fork', '-t', 'copy');
    const copy = new Subject(agent, 'copy', folder);
    explainFailure(copy);
    await copy.until('idle');
    await copy.converse('in the copy');
    await copy.muster('restart');
    await copy.until('idle');
    expect(await copy.converse('once more')).toEqual([...history, 'in the copy', 'once more']);

    const { id, conversationId } = await copy.get();
    expect([undefined, (await agent.get()).conversationId]).not.toContain(conversationId);
    const wrapped = processesMentioning(`MUSTER_SESSION_ID=${id}`).filter(({ text }) =>
      text.includes('WRAPPED=yes'),
    );
    expect(wrapped.map(({ text }) => text.includes(FLAGS[profile.agent]))).toContain(true);
    await copy.muster('stop');
  });

  test('is tried once after a reboot that its transcript did not survive, and says why', async () => {
    const server = Number(tmux(sandbox, 'display', '-p', '#{pid}'));
    await sandbox.json('shutdown');
    process.kill(server, 'SIGKILL');
    await expect.poll(() => processesMentioning(sandbox.root)).toEqual([]);
    for (const name of globSync('.*/**/{*.jsonl,opencode.db*}', { cwd: sandbox.home }))
      if (!name.startsWith('.cache')) rmSync(join(sandbox.home, name));

    const { failure, terminalId } = await agent.until('failed');
    expect([failure.message, terminalId]).toEqual([expect.stringContaining('cannot be resumed'), undefined]);
    await agent.expectEvents({ kind: 'failed' });
    await sandbox.json('shutdown');
    expect(await agent.get()).toMatchObject({ state: 'failed', failure });
    await agent.expectEvents();
  });
});
