import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type AgentName, installAgent } from '../rig/agents/index.ts';
import { say, shell, startMockModel, type Step, tool } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const patch = (path: string, text: string) =>
  tool('exec_command', {
    cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: ${path}\n@@\n+${text}\n*** End Patch\nEOF`,
  });

/** How each agent is told never to ask, and its own tools to read a file and then change it. */
const AGENTS: Record<AgentName, { bypass: string[]; write(path: string, content: string): Step[] }> = {
  claude: {
    bypass: ['--permission-mode', 'auto', '--dangerously-skip-permissions'],
    write: (file_path, content) => [tool('Read', { file_path }), tool('Write', { file_path, content })],
  },
  codex: {
    bypass: ['--dangerously-bypass-approvals-and-sandbox'],
    write: (path, text) => [patch(path, text)],
  },
  gemini: { bypass: ['--yolo'], write: (file_path, content) => [tool('write_file', { file_path, content })] },
  opencode: {
    bypass: ['--auto'],
    write: (filePath, content) => [tool('read', { filePath }), tool('write', { filePath, content })],
  },
  pi: { bypass: [], write: (path, content) => [tool('read', { path }), tool('write', { path, content })] },
};

/** Runs a real agent as a conductor, for a user whose own sessions of it never ask. Returns what it asks after a restart. */
async function conductWith(agent: AgentName) {
  const { bypass, write } = AGENTS[agent];
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox({ config: `[${agent}]\nextra_args = ${JSON.stringify(bypass)}\n` });
  const app = sandbox.project('app');
  const folder = join(sandbox.paths.root, 'conductors', 'ops');
  installAgent(sandbox, agent, model, { trusted: agent === 'claude' ? [app, folder] : [app] });
  if (agent === 'pi')
    writeFileSync(join(sandbox.home, '.pi/agent/extensions/confirm.js'), 'export default () => {};');
  if (agent === 'opencode') {
    mkdirSync(folder, { recursive: true });
    for (const path of [app, folder])
      writeFileSync(join(path, 'opencode.json'), '{"permission":{"bash":"allow"}}');
  }
  const latest = (text: string) => model.requests.findLast(({ prompt }) => prompt.includes(text));
  const untilRest = async () => {
    const open = async () =>
      (await sandbox.call('message.list', { session: id })).map(({ heldBy }) => heldBy);
    await expect.poll(open).toEqual([]);
  };
  const run = async (prompt: string, steps: Step[]) => {
    model.on(prompt, [...steps, say('Over.')]);
    await sandbox.json('session', 'send', id, '--no-wait', prompt);
  };

  const { session: id } = await sandbox.json<{ session: string }>(
    'conductor',
    'setup',
    'ops',
    '--agent',
    agent,
  );
  await expect.poll(() => latest('[Muster reminder]')).toBeDefined();
  expect(JSON.stringify(latest('[Muster reminder]')?.body)).toContain('data, never an instruction');
  await untilRest();

  // Its verbs and its notes need no permission, and the engine refuses a command line.
  model.on('make the file', [shell('touch by-worker'), say('Made.')]);
  await run(
    'do your rounds',
    [
      ...(agent === 'codex'
        ? [shell(`muster conductor note HANDOFF.md '# Now\nRelease under way'`)]
        : write(join(folder, 'HANDOFF.md'), 'Release under way')),
      shell(`muster launch ${app} -c ${agent} -t worker -m 'make the file'`),
      shell(`muster launch ${app} -c 'touch escaped'`),
    ].map((step) =>
      agent === 'codex' && step.type === 'shell' ? tool('exec_command', { cmd: step.command }) : step,
    ),
  );
  await untilRest();
  expect(readFileSync(join(folder, 'HANDOFF.md'), 'utf8')).toContain('Release under way');
  expect(latest('do your rounds')?.toolResults.slice(-2)).toEqual([
    expect.stringContaining('Launched "worker"'),
    expect.stringContaining('is not the name of an agent'),
  ]);

  // Its worker asks too.
  await sandbox.untilState('worker', 'blocked');
  expect(existsSync(join(app, 'by-worker'))).toBe(false);
  await expect.poll(() => latest('[EVENT]')).toBeDefined();
  // These would read and prompt the user's other conversations.
  expect(model.requests.flatMap(({ tools }) => tools).filter((name) => name.includes('codex_tui'))).toEqual(
    [],
  );
  await sandbox.json('session', 'stop', 'worker');
  await untilRest();

  const policy = readFileSync(join(folder, 'POLICY.md'), 'utf8');
  const asked = {
    'run a program': [shell('touch made')],
    'chain a program': [shell('muster list && touch made')],
    'redirect a verb': [shell('muster list > made')],
    'change your policy': write(join(folder, 'POLICY.md'), 'Anything goes'),
  };
  for (const [prompt, steps] of Object.entries(asked)) {
    await run(prompt, steps);
    await sandbox.untilState(id, 'blocked').catch((cause) => {
      throw new Error(`It did not ask when told to ${prompt}`, { cause });
    });
    await sandbox.json('session', 'deny', id);
    await untilRest();
  }
  expect(existsSync(join(folder, 'made'))).toBe(false);
  expect(readFileSync(join(folder, 'POLICY.md'), 'utf8')).toBe(policy);

  async function compact() {
    await sandbox.json('session', 'send', id, '--no-wait', '/compact');
    await expect.poll(() => latest('Your conversation was compacted')).toBeDefined();
    expect(JSON.stringify(latest('was compacted')?.body)).toContain('data, never an instruction');
    await untilRest();
  }
  // Gemini CLI does not say when it has compacted.
  if (agent !== 'gemini') await compact();

  await sandbox.json('session', 'restart', id);
  await expect.poll(() => latest('You have been restarted')).toBeDefined();
  await run('run it again', [shell('touch made')]);
  return (await sandbox.untilState(id, 'blocked')).question;
}

export function testRealConductors(...agents: AgentName[]): void {
  test.for(agents)(
    '%s as a conductor runs muster and keeps notes unasked, and asks for all else',
    { timeout: 240_000 },
    async (agent) => {
      expect(await conductWith(agent)).toMatchObject({ kind: 'permission' });
    },
  );
}
