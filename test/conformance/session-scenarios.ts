import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { done, say } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import type { Scenario } from './scenarios.ts';
import { Subject } from './subject.ts';

function kill(agent: Subject, mark: string): void {
  const own = new Set(processesMentioning(agent.sandbox.root).map(({ pid }) => pid));
  const victims = processesMentioning(mark).filter(({ pid }) => own.has(pid));
  expect(victims).not.toEqual([]);
  for (const { pid } of victims) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It went with its parent.
    }
  }
}

const FORK = 'fork';

/** These follow the turn scenarios, whose session ended in the conversation that it had after clearing. */
export const SESSION_SCENARIOS: Record<string, Scenario> = {
  async Resume(agent) {
    agent.model.on('a first task', [say('Did it'), done('ok', 'First task done')]);
    const neighbour = await agent.another('neighbour', agent.folder, '-m', 'a first task');
    await expect.poll(async () => (await neighbour.get()).state).not.toBe('starting');
    await neighbour.until('finished');
    expect(agent.model.requestFor('a first task')?.prompts).toEqual([
      expect.stringContaining('===AGENTDECK_DONE==='),
    ]);
    await neighbour.muster('stop');

    const { conversationId } = await agent.get();
    await agent.muster('restart');
    await agent.until('idle');
    expect(await agent.converse('after the restart')).toEqual(['after clearing', 'after the restart']);
    expect(await agent.get()).toMatchObject({ conversationId });

    await expect(agent.another('twin', agent.folder, '--resume-session', conversationId!)).rejects.toThrow(
      'is open in',
    );
    await agent.sandbox.json('remove', 'twin');
  },

  async Fork(agent) {
    const parent = await agent.get();
    await agent.muster('fork', '-t', FORK);
    const fork = new Subject(agent, FORK, agent.folder);
    await fork.until('idle');
    expect(await fork.converse('in the fork')).toEqual([
      'after clearing',
      'after the restart',
      'in the fork',
    ]);
    const forked = await fork.get();
    expect(forked).toMatchObject({ forkedFrom: parent.id, conversationId: expect.any(String) });
    expect(forked.conversationId).not.toBe(parent.conversationId);
    expect(await agent.converse('in the parent')).toEqual([
      'after clearing',
      'after the restart',
      'in the parent',
    ]);
  },

  async Reboot(agent) {
    const fork = new Subject(agent, FORK, agent.folder);
    await fork.expectEvents({ kind: 'finished' });
    await agent.sandbox.muster(['shutdown']);
    kill(agent, agent.sandbox.root);
    await expect.poll(() => processesMentioning(agent.sandbox.root)).toEqual([]);

    for (const [subject, last] of [
      [agent, 'in the parent'],
      [fork, 'in the fork'],
    ] as const) {
      await subject.until('finished');
      const prompts = await subject.converse(`${subject.title} is back`);
      expect(prompts).toEqual(['after clearing', 'after the restart', last, `${subject.title} is back`]);
    }
    expect(await agent.sandbox.json('session', 'show', 'neighbour')).toMatchObject({ state: 'stopped' });
    await fork.muster('stop');
  },

  async 'Child in another folder'(agent) {
    const folder = join(agent.folder, '..', 'my app-child');
    execFileSync('git', ['worktree', 'add', '-qd', folder], { cwd: agent.folder, env: agent.sandbox.env });
    agent.model.on('report back', [say('Here I am'), done('ok', 'Reported')]);
    const launch = [
      'launch',
      folder,
      '-c',
      agent.profile.agent,
      '-t',
      'child',
      '--parent',
      agent.title,
      '-m',
      'report back',
    ];
    const { id } = await agent.sandbox.json(...launch);
    const child = new Subject(agent, 'child', folder);
    await expect.poll(async () => (await child.get()).state).toMatch(/blocked|finished/);
    if ((await child.get()).question?.kind === 'startup') {
      await agent.expectEvents({ text: expect.stringContaining(`[EVENT] Child 'child' (${id}) is waiting`) });
      await child.muster('approve');
    }
    await agent.expectEvents({
      kind: 'finished',
      text: `You said: [DONE] Child 'child' (${id}) finished: status=ok summary=Reported`,
    });
    await child.muster('stop');
  },

  async Crash(agent) {
    kill(agent, `MUSTER_SESSION_ID=${(await agent.get()).id}`);
    const { failure } = await agent.until('failed');
    expect(failure).toMatchObject({ kind: 'exit' });
    await agent.expectEvents({ kind: 'failed' });
    expect((await agent.screen()).trim()).not.toBe('');
  },

  async 'Trust dialog'(agent) {
    const folder = agent.sandbox.project('untrusted.project_1');
    agent.profile.prepareUntrusted?.(folder);
    const stranger = await agent.another('stranger', folder, '-m', 'look around', '--no-assert-done');
    await stranger.untilAsked({ kind: 'startup', summary: expect.stringMatching(/trust/i) });
    await stranger.muster('approve');
    await stranger.until('finished');
    expect(agent.model.requestFor('look around')?.prompts).toEqual(['look around']);
    await stranger.expectEvents({ kind: 'blocked' }, { kind: 'finished', text: 'You said: look around' });
  },
};
