import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { deckDatabase, withOwnTmux } from '../agent-deck/deck.ts';
import { AGENTS, type AgentName, installAgent } from '../rig/agents/index.ts';
import { gate, say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

async function setUp(agent: AgentName) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = withOwnTmux(testSandbox());
  const path = sandbox.project('app');
  installAgent(sandbox, agent, model, { trusted: [path] });
  const ask = (session: string, text: string) => sandbox.json('session', 'send', session, text, '--wait');
  const exported = async (...flags: string[]) =>
    (await sandbox.muster(['session', 'export', 'main', '-o', '-', ...flags])).stdout;
  return { model, sandbox, path, ask, exported };
}

test.for(AGENTS)(
  'a conversation of %s exports as Markdown, and resumes after an import from agent-deck',
  async (agent) => {
    const { model, sandbox, path, ask, exported } = await setUp(agent);
    // agent-deck gives each Pi session a folder of its own.
    const extraArgs = agent === 'pi' ? ['--session-dir', join(sandbox.home, '.pi', 'agent-deck', 'old')] : [];
    const env = { DEPLOY_TOKEN: 'swordfish' };
    await sandbox.call('session.add', { path, title: 'main', command: agent, extraArgs, env, start: true });
    model.on('first question', [shellUnasked('echo DB_PASSWORD=Tr0ub4dor'), say('It is swordfish.')]);
    await ask('main', 'first question');
    await expect
      .poll(() => exported('--format', 'markdown'))
      .toMatch(/## User\n\nfirst question\n[^]*```\n[^]*DB_PASSWORD=\[REDACTED\][^]*It is \[REDACTED\]\.\n$/);
    expect(await exported('--format', 'markdown')).not.toMatch(/Tr0ub4dor|swordfish/);

    const { conversationId } = await sandbox.call('session.remove', { session: 'main', force: true });
    const deck = deckDatabase(join(sandbox.home, '.agent-deck'), 'default');
    deck.session('old', path, { tool: agent }, { [`${agent}_session_id`]: conversationId });
    deck.database.close();
    await sandbox.json('import', 'agent-deck');
    await sandbox.json('session', 'start', 'old');
    await ask('old', 'second question');
    expect(model.requestFor('second question')?.prompts).toEqual(['first question', 'second question']);
  },
);

test('a shared conversation keeps a message that was typed during a turn, and later its compaction', async () => {
  const { model, sandbox, path, ask, exported } = await setUp('claude');
  async function historyOfCopy(question: string): Promise<string> {
    const { path: file } = await sandbox.json<{ path: string }>('session', 'export', 'main');
    const { id } = await sandbox.json<{ id: string }>('session', 'import', file, '--project', path);
    await ask(id, question);
    return JSON.stringify(model.requestFor(question)?.body);
  }

  const hold = gate();
  model.on('first question', [hold, shellUnasked('true'), say('First answer')]);
  await sandbox.call('session.add', {
    path,
    title: 'main',
    command: 'claude',
    task: 'first question',
    start: true,
  });
  await hold.reached;
  await sandbox.call('session.press', { session: 'main', paste: 'typed meanwhile', keys: ['\r'] });
  await expect
    .poll(async () => (await sandbox.call('session.paneText', { session: 'main' })).text)
    .toMatch(/queued/i);
  hold.release();
  await sandbox.untilState('main', 'finished');
  await ask('main', 'second question');
  await expect.poll(exported).toContain('You said: second question');
  expect(await historyOfCopy('before compaction')).toMatch(
    /first question.*typed meanwhile.*second question/,
  );

  await sandbox.json('session', 'send', 'main', '/compact');
  await expect.poll(exported).toContain('isCompactSummary');
  await ask('main', 'third question');
  await expect.poll(exported).toContain('You said: third question');
  const [own, copy] = [
    JSON.stringify(model.requestFor('third question')?.body),
    await historyOfCopy('after compaction'),
  ];
  const kept = (body: string) =>
    ['continued from a previous', 'first question', 'second question', 'third question'].filter((text) =>
      body.includes(text),
    );
  expect(kept(copy)).toEqual(kept(own));
});
