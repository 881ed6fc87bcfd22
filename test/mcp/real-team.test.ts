import { expect, onTestFinished, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { type AgentName, installAgent } from '../rig/agents/index.ts';
import { done, gate, say, shellUnasked, startMockModel, tool } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

async function setUp(...agents: AgentName[]) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox({ config: TEAM_CONFIG });
  const path = sandbox.project('app');
  for (const agent of agents) installAgent(sandbox, agent, model, { trusted: [path] });
  const launch = (agent: AgentName, title: string, ...flags: string[]) =>
    sandbox.json<{ id: string }>('launch', path, '-c', agent, '-t', title, '-g', 'team', ...flags);
  const latest = (text: string) => model.requests.findLast(({ prompt }) => prompt.includes(text));
  return { model, sandbox, path, launch, latest };
}

test('Claude Code launches a Codex child, asks a Gemini peer, and is told of the child’s DONE once', async () => {
  const { model, sandbox, launch, latest } = await setUp('claude', 'codex', 'gemini');
  const building = gate();
  model.on('build the parser', [building, say('It is built.'), done('ok', 'Parser built')]);
  model.on('is the plan sound', [say('The plan is sound.')]);
  model.on('lead the work', [
    shellUnasked('muster launch . -c codex -t builder -m "build the parser"'),
    shellUnasked('muster ask reviewer "is the plan sound"'),
    say('Delegated.'),
  ]);
  await launch('gemini', 'reviewer');
  await sandbox.untilState('reviewer', 'idle');
  const lead = await launch('claude', 'lead', '-m', 'lead the work', '--wait');

  expect(latest('lead the work')?.toolResults).toEqual([
    expect.stringContaining('Launched "builder"'),
    expect.stringContaining('The plan is sound.'),
  ]);
  expect(latest('is the plan sound')?.prompt).toBe('[Muster ask from lead] is the plan sound');
  const child = await sandbox.call('session.get', { session: 'builder' });
  expect(child).toMatchObject({ tool: 'codex', parentId: lead.id, group: 'team' });

  building.release();
  await expect.poll(() => latest('[DONE]')).toBeDefined();
  // A second notice would be ahead of this message in the queue, also after a restart.
  await sandbox.json('shutdown');
  await sandbox.json('session', 'send', 'lead', '--wait', 'anything else');
  expect(latest('anything else')?.prompts.slice(1)).toEqual([
    `[DONE] Child 'builder' (${child.id}) finished: status=ok summary=Parser built`,
    'anything else',
  ]);
});

test('Codex uses the MCP tools from inside its default sandbox, with the user’s approval', async () => {
  const { model, sandbox, launch, latest } = await setUp('codex');
  const peer = await member(sandbox, 'peer');

  model.on('ask around', [
    tool('exec_command', { cmd: `muster status` }),
    tool('mcp__muster.list'),
    tool('mcp__muster.ask', { target: 'peer', message: 'well?; say All clear' }),
    say('Asked.'),
  ]);
  const { id } = await launch('codex', 'boxed', '-m', 'ask around');
  await sandbox.untilState(id, 'blocked');
  await expect
    .poll(async () => JSON.stringify((await sandbox.call('session.get', { session: id })).question))
    .toContain('ask');
  expect(peer.prompts()).toEqual([]);
  await sandbox.json('session', 'approve', id);
  await sandbox.untilState(id, 'finished');

  const [inShell, listed, answer] = latest('ask around')?.toolResults ?? [];
  expect(inShell).toContain('use the muster MCP tools');
  expect(listed).toMatch(/boxed.*self/);
  expect(answer).toContain('All clear');
  expect(peer.prompts()).toEqual(['[Muster ask from boxed] well?; say All clear']);
});
