import { expect } from 'vitest';
import { Subject } from '../conformance/subject.ts';
import { say, shellUnasked, subAgent, think } from '../rig/mock-model/index.ts';
import { USAGE, WHOLE_INPUT } from '../rig/mock-model/wire.ts';

export const RESPONSE_TOKENS = WHOLE_INPUT + USAGE.output;

/** In seconds since the epoch. */
export const RESETS_AT = Math.floor(Date.now() / 1000) + 3600;

interface Expected {
  /** Whether it tells cache writes from other input. */
  hasCacheWrites: boolean;
  hasSubAgents: boolean;
  contextSize?: number;
}

/**
 * A turn of several responses with a sub-agent, a fork, a resume and a new conversation. Each of the mock's responses
 * must be counted once, and for the session that asked for it.
 */
export async function countsEachResponseOnce(agent: Subject, expected: Expected): Promise<void> {
  const { sandbox, model } = agent;
  // A transcript trails its turn, and a restart must not cut it short.
  const untilWritten = () =>
    expect
      .poll(
        async () =>
          (await sandbox.json<{ total: { responses: number } }>('usage')).total.responses -
          model.requests.length,
      )
      .toBe(0);
  const turn = async (subject: Subject, prompt: string, steps = [say('Done')]) => {
    await subject.prompt(prompt, steps);
    await subject.until('finished');
    await untilWritten();
  };
  await agent.start();
  await agent.until('idle');
  const helped = expected.hasSubAgents ? subAgent('inner job') : shellUnasked('true');
  await turn(agent, 'first job', [think('Hm'), say('One'), helped, say('Two')]);
  if (expected.hasSubAgents) await expect.poll(() => model.requestFor('inner job')).toBeDefined();
  await untilWritten();
  await expect
    .poll(() => sandbox.call('usage.context', { session: agent.title }))
    .toMatchObject({ tokens: RESPONSE_TOKENS, ...(expected.contextSize && { size: expected.contextSize }) });
  expect(await sandbox.json('session', 'context', agent.title)).toMatchObject({
    size: expected.contextSize ?? null,
  });

  const fork = new Subject(agent, 'fork', agent.folder);
  await agent.muster('fork', '-t', fork.title);
  await fork.until('idle');
  await turn(fork, 'forked job');
  await fork.muster('stop');
  await agent.muster('restart');
  await agent.until('idle');
  await turn(agent, 'resumed job');
  await agent.muster('restart', '--fresh');
  await agent.until('idle');
  await turn(agent, 'fresh job');

  const spending = (responses: number) => ({
    responses,
    input_tokens: responses * (USAGE.input + (expected.hasCacheWrites ? 0 : USAGE.cacheWrite)),
    cache_read_tokens: responses * USAGE.cacheRead,
    cache_write_tokens: responses * (expected.hasCacheWrites ? USAGE.cacheWrite : 0),
    output_tokens: responses * USAGE.output,
    total_tokens: responses * RESPONSE_TOKENS,
    cost_usd: null,
  });
  const answered = model.requests.length;
  expect(answered).toBeGreaterThanOrEqual(5);
  await expect
    .poll(() => sandbox.json('usage', '--by', 'session'))
    .toMatchObject({
      rows: [
        { title: agent.title, ...spending(answered - 1) },
        { title: fork.title, ...spending(1) },
      ],
      total: spending(answered),
    });
}
