import { expect, onTestFinished, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { agentsIn, ownTmux, READY } from './terminal.ts';
import { watch } from './watcher.ts';

test('of two agents in one folder that name no conversation, neither is given one by guess', async () => {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox();
  const tmux = ownTmux(sandbox);
  onTestFinished(tmux.close);
  const path = sandbox.project('app');
  installAgent(sandbox, 'pi', model, { trusted: [path] });
  const terminals = [tmux.open(path, 'pi'), tmux.open(path, 'pi')];
  for (const terminal of terminals) await terminal.untilShown(READY.pi);
  for (const [index, terminal] of terminals.entries()) {
    await terminal.prompt(model, `I am number ${index}`);
    await terminal.untilShown('You said');
  }

  const undecided = { possible_conversations: [expect.any(String), expect.any(String)] };
  await expect.poll(() => agentsIn(sandbox, path)).toMatchObject([undecided, undecided]);
  const [one, other] = await agentsIn(sandbox, path);
  const [conversation] = one.possible_conversations as string[];
  const adopt = (...flags: string[]) => sandbox.muster(['agent', 'adopt', one.id, '-c', ...flags]);
  expect(await sandbox.muster(['agent', 'watch', one.id])).toEqual(refusal(conversation));
  expect(await adopt('--yes')).toEqual(refusal('--conversation'));
  expect(await adopt('--yes', '--conversation', 'another')).toEqual(refusal('is not in the conversation'));
  expect(await adopt('--yes', '--conversation', conversation)).toEqual(
    refusal(`${other.id} may be in the same`),
  );
  await watch(sandbox, one.id, '--conversation', conversation).until('You said: I am number');

  await sandbox.json('agent', 'kill', other.id);
  expect(await adopt('--conversation', conversation)).toEqual(refusal('does not report whether it is idle'));
  expect((await adopt('--yes', '--conversation', conversation)).stdout).toMatch(/^\S+ pi app\n$/);
  expect(await agentsIn(sandbox, path)).toMatchObject([{ managed: true, conversation_id: conversation }]);
});
