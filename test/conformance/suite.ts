import { afterAll, beforeAll, describe, test } from 'vitest';
import { installAgent, SUITE_AGENTS } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { createSandbox } from '../rig/sandbox.ts';
import { type Mode, MODES, type Profile } from './profile.ts';
import { TURN_SCENARIOS } from './scenarios.ts';
import { SESSION_SCENARIOS } from './session-scenarios.ts';
import { Subject } from './subject.ts';

export const SCENARIOS = { ...TURN_SCENARIOS, ...SESSION_SCENARIOS };

/**
 * Runs the real CLI through every scenario that it has. With fewer signals, or for an agent that this suite should
 * not start again and again, only the turns are run.
 */
export function conformance(profile: Profile, mode: Mode, name = ''): void {
  const isWhole = mode === 'all signals' && SUITE_AGENTS.includes(profile.agent);
  const scenarios = Object.entries(isWhole ? SCENARIOS : TURN_SCENARIOS);

  describe(`${profile.label} with ${mode}${name}`, () => {
    let agent: Subject;
    let failed: string | undefined;

    beforeAll(async () => {
      const sandbox = createSandbox({ config: `[${profile.agent}]\n${MODES[mode]}\n` });
      const model = await startMockModel();
      const folder = sandbox.project('my app');
      agent = new Subject({ sandbox, model, profile, mode }, 'main', folder);
      installAgent(sandbox, profile.agent, model, { trusted: [folder] });
    });

    afterAll(async () => {
      await agent.sandbox.dispose();
      await agent.model.close();
    });

    // oxlint-disable-next-line vitest/expect-expect -- the scenarios hold the assertions
    test.for(scenarios.filter(([title]) => !profile.lacks?.[title]))('%s', async ([title, run]) => {
      if (failed) throw new Error(`It builds on "${failed}", which failed.`);
      failed = title;
      await run(agent).catch(async (error) => {
        console.error(await agent.describe());
        throw error;
      });
      failed = undefined;
    });
  });
}
