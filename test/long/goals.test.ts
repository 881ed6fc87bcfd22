import { expect, test } from 'vitest';
import { GOAL_CONFIG, goalIn } from '../automation/goal-rig.ts';
import { testRealGoal } from '../automation/real-goal.ts';
import { killEngine } from '../messaging/team.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

testRealGoal(['codex', 'gemini', 'opencode', 'pi']);

test('a goal whose engine is killed at each of its steps has one worker, no message twice, and one report', async () => {
  const sandbox = testSandbox({ config: GOAL_CONFIG });
  for (const [round, event] of ['', 'spawned', 'verifier_check', 'sent_back', 'finalize'].entries()) {
    const goal = goalIn(sandbox, `round-${round}`);
    await sandbox.call('engine.info', {});
    const started = goal.start('Go; done ok Early', 'test "$(wc -l <.prompts)" -ge 3', '--max-idle', '15s');
    const isThere = async () => (await goal.get()) && (!event || (await goal.events(event)).length > 0);
    await expect.poll(isThere, { interval: 1, timeout: 60_000 }).toBe(true);
    await killEngine(sandbox);
    await started;
    await expect.poll(goal.get, { timeout: 60_000 }).toMatchObject({ status: 'done' });
    expect(new Set(goal.prompts()).size).toBe(goal.prompts().length);
    expect(await goal.announced()).toEqual([expect.stringContaining('Goal met')]);
    expect(await sandbox.call('session.list', {})).toHaveLength(round + 1);
  }
}, 400_000);
