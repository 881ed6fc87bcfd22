import { expect, onTestFinished, test } from 'vitest';
import { type AgentName, installAgent } from '../rig/agents/index.ts';
import { done, httpError, say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { goalIn, UNTIL_FIXED } from './goal-rig.ts';

export function testRealGoal(agents: AgentName[]): void {
  test.each(agents)(
    '%s is sent back until the check passes, and verify exits by its verdict',
    async (agent) => {
      const model = await startMockModel();
      onTestFinished(model.close);
      const sandbox = testSandbox();
      const goal = goalIn(sandbox, 'login');
      installAgent(sandbox, agent, model, { trusted: [goal.folder] });
      model.on('Fix the login', [say('All good.'), done('ok', 'Fixed, surely')]);
      model.on('The check failed', [shellUnasked('touch fixed'), say('Now it is.'), done('ok', 'Fixed')]);
      await goal.start('Fix the login', UNTIL_FIXED, '-c', agent);
      await expect.poll(goal.get, { timeout: 80_000 }).toMatchObject({ status: 'done', cycles: 2 });
      expect(await goal.announced()).toEqual(['Goal met: Fix the login']);

      model.on('> It is fixed', [say('The file is there.\n\nVERDICT: confirmed')]);
      model.on('> It is released', [say('There is no tag.\n\n**VERDICT:** refuted')]);
      model.on('> It is fast', [httpError(400)]);
      const verdicts = [];
      for (const claim of ['It is fixed', 'It is released', 'It is fast']) {
        const { code, stdout } = await sandbox.muster(['verify', claim, '-c', agent, '-q'], {
          cwd: goal.folder,
        });
        verdicts.push(`${code} ${stdout.trim()}`);
      }
      expect(verdicts).toEqual(['0 confirmed', '1 refuted', '3 undecided']);
      expect(model.requestFor('> It is fixed')?.prompts).toHaveLength(1);
      expect(await sandbox.call('session.list', {})).toMatchObject([{ title: 'login' }]);
    },
    240_000,
  );
}
