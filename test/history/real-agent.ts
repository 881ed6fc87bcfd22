import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { ownTmux, READY } from '../outside/terminal.ts';
import { type AgentName, installAgent } from '../rig/agents/index.ts';
import { type MockModel, say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

/** A real CLI is run by hand, and its conversation found, resumed and forked. */
export function describeHistoryOf(name: AgentName): void {
  describe(`a conversation that ${name} had outside Muster`, () => {
    const sandbox = sharedSandbox();
    const path = sandbox.project('app');
    const tmux = ownTmux(sandbox);
    let model: MockModel;
    let id: string;

    const hits = async (query: string) => (await sandbox.call('history.search', { query })).hits;
    async function prompt(session: string, text: string) {
      await sandbox.json('session', 'send', session, text, '--wait');
      return model.requestFor(text)?.prompts.map((one) => one.trim());
    }

    beforeAll(async () => {
      model = await startMockModel();
      installAgent(sandbox, name, model, { trusted: [path] });
    });
    afterAll(async () => {
      tmux.close();
      await model.close();
    });

    test('is found by what was said and printed, and is not resumed while it is open', async () => {
      const terminal = tmux.open(path, name);
      await terminal.untilShown(READY[name]);
      model.on('find the plum', [shellUnasked('echo getUser$((1 + 1))ById'), say('数据库 is fine.')]);
      await terminal.prompt(model, 'find the plum');
      await expect
        .poll(() => hits('plum User2By 据库'))
        .toMatchObject([{ conversation: { tool: name, cwd: path, title: 'find the plum' } }]);
      ({ id } = (await hits('plum'))[0]!.conversation);

      expect(await sandbox.muster(['session', 'resume', id])).toEqual(refusal('muster agent adopt'));
      const [agent] = await sandbox.call('agent.list', {});
      await sandbox.call('agent.kill', { agent: agent!.id, force: true });
    });

    test('is resumed in one session, however often that is asked for', async () => {
      const resume = () => sandbox.call('history.resume', { conversation: id });
      const [first, second] = await Promise.all([resume(), resume()]);
      expect(await sandbox.call('session.list', {})).toMatchObject([
        { id: first.id, title: 'find the plum' },
      ]);
      expect(second.id).toBe(first.id);
      expect(await prompt(first.id, 'now the pear')).toEqual(['find the plum', 'now the pear']);
      await expect
        .poll(() => hits('pear'))
        .toMatchObject([{ conversation: { id, session: { id: first.id } } }]);
      await sandbox.call('session.remove', { session: first.id, force: true });
    });

    test('is forked into a conversation of its own', async () => {
      const gone = await sandbox.muster(['session', 'resume', id, '--fork', '--path', join(path, 'gone')]);
      expect(gone).toEqual(refusal('does not exist'));
      const fork = await sandbox.call('history.resume', { conversation: id, fork: true });
      expect(await prompt(fork.id, 'and the quince')).toEqual([
        'find the plum',
        'now the pear',
        'and the quince',
      ]);
      await expect
        .poll(() => hits('plum quince'))
        .toMatchObject([{ conversation: { session: { id: fork.id } } }]);
      expect((await hits('quince')).map(({ conversation }) => conversation.id)).not.toContain(id);
    });
  });
}
