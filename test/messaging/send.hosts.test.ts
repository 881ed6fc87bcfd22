import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { MUSTER } from '../rig/sandbox.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { SUITE_HOSTS } from '../rig/suite.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { killEngine, member, OCCUPYING, TEAM_CONFIG, untilQueued } from './team.ts';

describe.each(SUITE_HOSTS)('on %s, a message', (host) => {
  const sandbox = sharedSandbox({ config: `${TEAM_CONFIG}[terminal]\nhost = "${host}"\n` });

  test('arrives unchanged as one prompt, whatever it holds', async () => {
    const agent = await member(sandbox, 'literal');
    const long = Array.from(
      { length: 500 },
      (_, line) => `${line} "a" 'b' $(id) \`id\` #{pane_id} \\n 日本語;`,
    ).join('\n');
    const texts = ['fix it;', '--help', 'Enter', long];
    for (const text of texts)
      expect(await sandbox.muster(['session', 'send', agent.id, '--', text])).toMatchObject({ code: 0 });
    expect(agent.prompts()).toEqual(texts);
  });

  test('cannot end its paste or press keys', async () => {
    const agent = await member(sandbox, 'escapes');
    await sandbox.muster(['session', 'send', agent.id], { input: 'one\x1b[201~\rtwo\x03\x04\x9b201~three' });
    expect(agent.prompts()).toEqual(['one[201~\ntwo201~three']);
  });

  test('of 1 MB arrives whole, and a larger one is refused', async () => {
    const agent = await member(sandbox, 'large');
    const text = `say ok\n${'0123456789abcde\n'.repeat(65_535)}the end..`;
    expect(text).toHaveLength(1024 * 1024);
    expect(await sandbox.muster(['session', 'send', agent.id], { input: text })).toMatchObject({ code: 0 });
    const refused = await sandbox.muster(['session', 'send', agent.id], { input: `${text}!` });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('1 MB') });
    expect(agent.prompts().map((prompt) => prompt === text)).toEqual([true]);
  });

  test('waits behind a draft, which is neither merged nor lost', async () => {
    const agent = await member(sandbox, 'drafting');
    await sandbox.json('session', 'send', agent.id, '--draft', 'half a sent');
    await expect
      .poll(async () => (await sandbox.call('session.paneText', { session: agent.id })).text)
      .toContain('half a sent');
    await sandbox.json('session', 'send', agent.id, '--no-wait', 'automatic');
    await expect.poll(async () => (await untilQueued(sandbox, agent.id, 1))[0].heldBy).toContain('draft');
    await sandbox.json('session', 'press', agent.id, 'enter');
    await agent.untilPrompts(['half a sent', 'automatic']);
  });
});

describe('a message', () => {
  const sandbox = sharedSandbox({ config: TEAM_CONFIG });
  const send = (...args: string[]) => sandbox.muster(['session', 'send', ...args]);

  test.each(['stand-in', 'reporting'])(
    'to a %s tool gets its own reply and not the one before',
    async (tool) => {
      const agent = await member(sandbox, tool, { tool });
      expect(await send(agent.id, '--wait', 'say first')).toMatchObject({ code: 0, stdout: '● first\n' });
      expect(await send(agent.id, '--wait', 'work 500ms; say second; say third')).toMatchObject({
        stdout: '● second\n\n● third\n',
      });
      expect(await send(agent.id, '--wait', 'say first')).toMatchObject({ stdout: '● first\n' });
    },
  );

  test('to a busy agent is queued in order, survives kill -9, and can be cancelled', async () => {
    const agent = await member(sandbox, 'busy');
    const release = await agent.occupy();
    expect((await send(agent.id, '--no-wait', 'one')).stdout).toMatch(/^Queued m-\w+: it is working/);
    const { message_id } = await sandbox.json('session', 'send', agent.id, '--no-wait', 'unwanted');
    const waiting = send(agent.id, '--wait', 'say two');
    await untilQueued(sandbox, agent.id, 3);
    await killEngine(sandbox);

    expect((await sandbox.muster(['queue', 'list', agent.id])).stdout).toMatch(/one\n.*unwanted\n.*say two/);
    await sandbox.json('queue', 'cancel', message_id as string);
    release();
    expect(await waiting).toMatchObject({ code: 0, stdout: '● two\n' });
    expect(agent.prompts()).toEqual([OCCUPYING, 'one', 'say two']);
  });

  test('is never delivered after its sender timed out or gave up', async () => {
    const agent = await member(sandbox, 'late');
    const release = await agent.occupy();
    const late = await send(agent.id, '--timeout', '300ms', 'too late', '--json');
    expect(late.code).toBe(1);
    expect(JSON.parse(late.stdout)).toMatchObject({
      code: 'TIMEOUT',
      error: expect.stringContaining('it is working'),
    });

    const sender = spawn(join(sandbox.bin, 'node'), [MUSTER, 'session', 'send', agent.id, 'given up'], {
      env: sandbox.env,
    });
    await once(sender.stderr, 'data');
    sender.kill('SIGINT');
    expect(await once(sender, 'exit')).toEqual([1, null]);

    release();
    await send(agent.id, 'in time');
    expect(agent.prompts()).toEqual([OCCUPYING, 'in time']);
  });

  test('is not typed into a dialog, where Enter would approve, and the sender learns why', async () => {
    const agent = await member(sandbox, 'asking');
    await send(agent.id, 'ask rm -rf build');
    await sandbox.untilState(agent.id, 'blocked');
    expect(await send(agent.id, '--timeout', '1s', 'hello')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Run rm -rf build'),
    });
    expect(await sandbox.json('session', 'show', agent.id)).toMatchObject({ state: 'blocked' });
  });

  test('is not typed into the shell that an agent has exited to', async () => {
    const agent = await member(sandbox, 'wrapped', { flags: ['--wrapper', '{command}; exec sh'] });
    await send(agent.id, '--no-wait', 'exit 0');
    await expect
      .poll(async () => (await sandbox.call('session.paneText', { session: agent.id })).text)
      .toMatch(/[$#]$/);
    expect(await send(agent.id, '--timeout', '1s', 'touch typed')).toMatchObject({ code: 1 });
    expect(existsSync(join(sandbox.home, 'typed'))).toBe(false);
  });

  test('fails at once for a stopped session, and tells a waiting sender when it stops', async () => {
    const agent = await member(sandbox, 'stopping');
    await agent.occupy();
    const waiting = send(agent.id, 'never');
    await send(agent.id, '--no-wait', 'next time');
    await untilQueued(sandbox, agent.id, 2);
    await sandbox.json('session', 'stop', agent.id);
    expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining('not running') });
    expect(await send(agent.id, 'hello')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('session start'),
    });
    await sandbox.json('session', 'start', agent.id);
    await agent.untilPrompts([OCCUPYING, 'next time']);
  });

  test('reports a turn that fails in place of a reply', async () => {
    const agent = await member(sandbox, 'failing', { tool: 'reporting' });
    expect(await send(agent.id, '--wait', 'error out of tokens')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('out of tokens'),
    });
  });

  test("runs in a shell only as the user's own", async () => {
    const [shell, agent] = [await member(sandbox, 'sh', { tool: 'shell' }), await member(sandbox, 'sly')];
    expect(await agent.muster('session', 'send', shell.id, 'touch by-agent')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no agent'),
    });
    expect(await send(shell.id, 'touch by-user')).toMatchObject({ code: 0 });
    await expect.poll(() => existsSync(join(sandbox.home, 'by-user'))).toBe(true);
    expect(existsSync(join(sandbox.home, 'by-agent'))).toBe(false);
    expect(await send(shell.id, '--timeout', '30s', 'touch again')).toMatchObject({ code: 0 });
    await expect.poll(() => existsSync(join(sandbox.home, 'again'))).toBe(true);
  });

  test('from an agent begins with its origin, so that it cannot be a command', async () => {
    const [sender, target] = [await member(sandbox, 'sender'), await member(sandbox, 'target')];
    await sender.muster('session', 'send', target.id, '!rm -rf /');
    expect(target.prompts()).toEqual(['[Muster message from sender] !rm -rf /']);
  });
});

describe('an awkward agent', () => {
  const sandbox = sharedSandbox();
  const gate = join(sandbox.root, 'booted');
  const tool = (name: string, ...args: string[]) => standInConfig({ name, args });
  sandbox.writeConfig(
    tool('slow', '--start-after', gate) +
      tool('deaf', '--drop-enters', '1') +
      tool('stuck', '--drop-enters', '1000') +
      tool('hesitant', '--think-until', join(sandbox.root, 'thought')) +
      tool('suggesting', '--suggest', 'run the tests'),
  );
  const send = (...args: string[]) => sandbox.muster(['session', 'send', ...args]);

  test('that is slow to draw its prompt gets the message once it has', async () => {
    await sandbox.json('launch', '-t', 'slow', '-c', 'slow');
    const sending = send('slow', '--wait', 'say up');
    expect((await untilQueued(sandbox, 'slow', 1))[0].heldBy).toBe('it is starting');
    writeFileSync(gate, '');
    expect(await sending).toMatchObject({ code: 0, stdout: '● up\n' });
  });

  test('that drops an Enter gets the message once', async () => {
    const agent = await member(sandbox, 'deaf', { tool: 'deaf' });
    expect(await send(agent.id, '--wait', 'say heard\nsecond line')).toMatchObject({
      code: 0,
      stdout: '● heard\n',
    });
    expect(agent.prompts()).toEqual(['say heard\nsecond line']);
  });

  test('that takes no Enter is a failure, and its prompt is left empty', async () => {
    const agent = await member(sandbox, 'stuck', { tool: 'stuck' });
    expect(await send(agent.id, 'unsendable')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('typed but not submitted'),
    });
    await expect
      .poll(async () => (await sandbox.call('session.paneText', { session: agent.id })).text)
      .not.toContain('unsendable');
  });

  test('that ends after Enter with no receipt may have the message, which is not called a failure', async () => {
    const agent = await member(sandbox, 'gone', { tool: 'stuck' });
    const { id } = await sandbox.call('message.send', { session: agent.id, text: 'maybe' });
    const database = new DatabaseSync(sandbox.paths.database, { readOnly: true });
    const stored = database.prepare('SELECT message FROM messages WHERE id = ?');
    await expect.poll(() => stored.get(id).message).toContain('hasEnter');
    database.close();
    await sandbox.call('session.stop', { session: agent.id });
    expect(await sandbox.call('message.list', { session: agent.id, all: true })).toMatchObject([
      { state: 'unconfirmed' },
    ]);
  });

  test('that shows the old answer and an empty prompt for a while still gives the new reply', async () => {
    const agent = await member(sandbox, 'hesitant', { tool: 'hesitant' });
    const thought = join(sandbox.root, 'thought');
    writeFileSync(thought, '');
    await send(agent.id, '--wait', 'say old');
    const asking = send(agent.id, '--wait', 'say new');
    await expect
      .poll(() => sandbox.call('message.list', { session: agent.id }))
      .toMatchObject([{ state: 'delivered' }]);
    writeFileSync(thought, '');
    expect(await asking).toMatchObject({ code: 0, stdout: '● new\n' });
  });

  test('that shows a greyed-out suggestion has no draft', async () => {
    const agent = await member(sandbox, 'suggesting', { tool: 'suggesting' });
    expect((await sandbox.call('session.paneText', { session: agent.id })).text).toContain('run the tests');
    expect(await send(agent.id, 'hello')).toMatchObject({ code: 0 });
  });
});
