import { existsSync, globSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { AGENTS } from '../../src/main/agents/tools.ts';
import { explainFailure } from '../agents/real-agent.ts';
import { PROFILES } from '../conformance/profiles/index.ts';
import { Subject } from '../conformance/subject.ts';
import { ownTmux, READY } from '../outside/terminal.ts';
import { installAgent } from '../rig/agents/index.ts';
import { say, shell, startMockModel } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const MENUS = { claude: '/model', codex: '/model', gemini: '/model', opencode: '/models', pi: '/model' };

describe.for(PROFILES)('$label in an awkward folder behind a link', async (profile) => {
  const sandbox = sharedSandbox();
  const model = await startMockModel();
  const tmux = ownTmux(sandbox);
  const [folder, link] = [sandbox.project('my.app_1 é'), join(sandbox.home, 'a.link_2 x')];
  symlinkSync(folder, link);
  installAgent(sandbox, profile.agent, model, { trusted: [folder, link] });
  const agent = new Subject({ sandbox, model, profile, mode: 'all signals' }, 'main', link);
  const { conversations } = AGENTS.find(({ name }) => name === profile.agent);
  const ownProcesses = async () => processesMentioning(`MUSTER_SESSION_ID=${(await agent.get()).id}`);

  beforeAll(async () => {
    await agent.start();
    await agent.until('idle');
  });
  beforeEach(() => explainFailure(agent));
  afterAll(async () => {
    tmux.close();
    await model.close();
  });

  test('keeps its own home, and two sessions there each come back in their own conversation', async () => {
    const twin = await agent.another('twin');
    await twin.until('idle');
    for (const one of [agent, twin]) await one.converse(`I am ${one.title}`);
    for (const one of [agent, twin]) await one.muster('stop');
    for (const one of [agent, twin]) {
      await one.muster('start');
      await one.until('idle');
      expect(await one.converse(`${one.title} again`)).toEqual([`I am ${one.title}`, `${one.title} again`]);
    }
    await twin.muster('stop');
    expect(await conversations.list(conversations.folder({ HOME: sandbox.home }), 0)).toHaveLength(2);
  });

  test('no longer needs the user once Esc has closed its permission prompt', async () => {
    await agent.prompt('make a file', [shell('touch made'), say('Went on')]);
    await agent.untilAsked({ kind: 'permission' });
    await agent.press('\x1b');
    await expect.poll(async () => (await agent.get()).state).toMatch(/idle|finished/);
    expect(existsSync(join(folder, 'made'))).toBe(false);
  });

  test('gets no message while a menu is open, and the sender learns why', async () => {
    await agent.type(MENUS[profile.agent]);
    await agent.until('blocked');
    expect(await sandbox.muster(['session', 'send', 'main', '--timeout=2s', 'into the menu'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/waiting for the user.*Nothing was sent/s),
    });
    expect(await agent.screen()).not.toContain('into the menu');
    await agent.press('\x1b');
    await expect.poll(async () => (await agent.get()).state).toMatch(/idle|finished/);
  });

  test('takes a message once after a stall, in which it read the paste and the Enter together', async () => {
    const stalled = await ownProcesses();
    const signal = (name) =>
      stalled.filter(({ pid }) => isAgent(pid)).forEach(({ pid }) => process.kill(pid, name));
    // Not the pane's script, which tmux would wake again.
    const isAgent = (pid) =>
      existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('tmux');
    signal('SIGSTOP');
    const sending = sandbox.muster(['session', 'send', 'main', '--wait', '--no-progress', 'after the stall']);
    await new Promise((resolve) => setTimeout(resolve, 6000)).finally(() => signal('SIGCONT'));
    expect(await sending).toMatchObject({ code: 0, stdout: 'You said: after the stall\n' });
    expect(model.requests.filter(({ prompt }) => prompt.includes('after the stall'))).toHaveLength(1);
  });

  test('is not resumed as a blank once its transcripts are gone', async () => {
    await agent.muster('stop');
    for (const name of globSync('.*/**/{*.jsonl,opencode.db*}', { cwd: sandbox.home }))
      if (!name.startsWith('.cache')) rmSync(join(sandbox.home, name));
    expect(await sandbox.muster(['session', 'start', 'main'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/cannot be resumed.*--fresh/s),
    });
    expect(await agent.get()).toMatchObject({ state: 'stopped' });
  });

  test('runs by hand with no complaint once Muster’s home is deleted', async () => {
    await sandbox.json('shutdown');
    rmSync(sandbox.paths.root, { recursive: true });
    const terminal = tmux.open(folder, profile.agent);
    await terminal.untilShown(READY[profile.agent]);
    await terminal.prompt(model, 'on my own');
    await terminal.untilShown('You said: on my own');
    expect(terminal.screen()).not.toMatch(/hook.*(fail|error)|\.muster|ENOENT/i);
  });
});
