import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFailed } from 'vitest';
import type { Profile } from '../conformance/profile.ts';
import { Subject } from '../conformance/subject.ts';
import { installAgent } from '../rig/agents/index.ts';
import { done, gate, httpError, say, shell, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

/** A session of a real CLI, not yet added, that the tests of one file share. */
export async function sharedSubject(profile: Profile): Promise<Subject> {
  const sandbox = sharedSandbox();
  const model = await startMockModel();
  afterAll(() => model.close());
  const folder = sandbox.project('app');
  installAgent(sandbox, profile.agent, model, { trusted: [folder] });
  return new Subject({ sandbox, model, profile, mode: 'all signals' }, 'main', folder);
}

export function explainFailure(agent: Subject): void {
  onTestFailed(async () => console.error(await agent.describe()));
}

/** A first task reaches the model as it was written. */
export async function passesAsText(agent: Subject, task: string): Promise<void> {
  const other = new Subject(agent, `task ${task}`, agent.folder);
  explainFailure(other);
  await other.start(`--message=${task}`, '--no-assert-done');
  await other.until('finished');
  expect(agent.model.requestFor(task)?.prompts.map((prompt) => prompt.trim())).toEqual([task]);
  await other.muster('stop');
}

/** `command` runs the agent's own CLI with the prompt "inner job". */
export async function ignoresNestedRun(agent: Subject, command: string): Promise<void> {
  const { conversationId } = await agent.get();
  const hold = gate();
  agent.model.on('inner job', [say('Inner'), done('ok', 'Not the session’s')]);
  await agent.prompt('run yourself', [shellUnasked(command), hold, say('Outer')]);
  await hold.reached;
  await expect.poll(() => agent.model.requestFor('inner job')).toBeDefined();
  expect(await agent.get()).toMatchObject({ state: 'working', conversationId });
  hold.release();
  expect(await agent.until('finished')).toMatchObject({ conversationId });
  await agent.expectEvents({ kind: 'finished', text: 'Outer' });
}

/** A DONE and a dialog, each of which comes about while no engine runs. */
export async function catchesUp(agent: Subject): Promise<void> {
  const { sandbox, model } = agent;
  async function whileAway(
    prompt: string,
    steps: Parameters<typeof model.on>[1],
    shown: string,
  ): Promise<void> {
    const hold = gate();
    await agent.prompt(prompt, [shellUnasked('true'), hold, ...steps]);
    await hold.reached;
    await sandbox.muster(['shutdown']);
    hold.release();
    await expect.poll(() => onDisk(agent, shown)).toBe(true);
  }

  await whileAway('finish alone', [say('Alone'), done('ok', 'Finished alone')], 'Finished alone');
  await agent.until('finished');
  await sandbox.muster(['shutdown']);
  await agent.expectEvents({ kind: 'finished', completion: { summary: 'Finished alone' } });

  await whileAway('ask alone', [shell('touch asked-alone'), httpError(400)], 'touch asked-alone');
  await agent.untilAsked({ kind: 'permission', detail: expect.stringContaining('touch asked-alone') });
  await agent.muster('approve');
  await agent.until('failed');
  expect(existsSync(join(agent.folder, 'asked-alone'))).toBe(true);
  await agent.expectEvents({ kind: 'blocked' }, { kind: 'failed' });
}

/** Looks in the agent's transcripts, since asking Muster would start an engine. */
function onDisk({ sandbox, profile }: Subject, text: string): boolean {
  const folder = join(sandbox.home, `.${profile.agent}`);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).some(
    (name) => name.endsWith('.jsonl') && readFileSync(join(folder, name), 'utf8').includes(text),
  );
}
