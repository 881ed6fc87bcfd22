import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { processesMentioning } from '../rig/processes.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import {
  enginePid,
  hostConfig,
  HOSTS,
  isRunning,
  launch,
  pane,
  shell,
  tmux,
  untilPaneShows,
  untilWritten,
} from './helpers.ts';

describe.each(HOSTS)('on %s', (host) => {
  const sandbox = sharedSandbox({ config: `${hostConfig(host)}[logs]\nmax_lines = 100\n` });
  const { json, untilState } = sandbox;
  const pidIn = (file) => untilWritten(join(sandbox.home, file));
  const sleeper = (file) => `echo $$ >> ${file}; echo "I am ${file}"; exec sleep 600`;

  test('a program that dies at launch is an error with its last output, and a clean exit is not', async () => {
    await launch(sandbox, 'dies', 'echo "Invalid API key" >&2; exit 3');
    await launch(sandbox, 'clean', 'echo all done');
    await untilState('dies', 'failed');
    await untilState('clean', 'stopped');
    await json('shutdown');
    expect(await json('session', 'show', 'dies')).toMatchObject({
      status: 'error',
      exit_code: 3,
      failure: { message: expect.stringContaining('Invalid API key') },
    });
    expect(await pane(sandbox, 'dies')).toBe('Invalid API key\n');
    expect(await pane(sandbox, 'clean')).toBe('all done\n');
  });

  test('a session that nobody views has a roomy size', async () => {
    await launch(sandbox, 'unseen', 'stty size');
    await untilState('unseen', 'stopped');
    expect(await pane(sandbox, 'unseen')).toBe('36 120\n');
  });

  test("an ended session's output is cut to the configured lines", async () => {
    await launch(sandbox, 'chatty', 'seq 500');
    await untilState('chatty', 'stopped');
    expect(await pane(sandbox, 'chatty')).toBe(shell(sandbox, 'seq 401 500'));
  });

  test('stopping or sending to a dead session leaves one with a similar title alone', async () => {
    await launch(sandbox, 'api', 'false');
    await launch(sandbox, 'api-2', sleeper('api-2'));
    await untilState('api', 'failed');
    const send = async () => (await sandbox.muster(['session', 'send', 'api', 'misdirected'])).code;
    expect(await send()).toBe(1);
    await sandbox.muster(['session', 'stop', 'api']);
    await json('remove', 'api');
    expect(await send()).toBe(2);
    expect((await sandbox.muster(['session', 'stop', 'api'])).code).toBe(2);
    expect(isRunning(await pidIn('api-2'))).toBe(true);
    expect(await pane(sandbox, 'api-2')).not.toContain('misdirected');
  });

  test("stop ends every process of the session before it returns, and no other session's", async () => {
    sandbox.script('stubborn', 'trap "" HUP TERM INT; echo $$ > "$1"; while :; do sleep 1; done');
    sandbox.script(
      'daemonize',
      `#!/usr/bin/env node\nrequire('node:child_process').spawn('stubborn', [process.argv[2]], { detached: true, stdio: 'ignore' }).unref();`,
    );
    await launch(
      sandbox,
      'tree',
      'stubborn child & env -i "$(command -v stubborn)" bare & daemonize daemon; stubborn agent',
    );
    await launch(sandbox, 'bystander', sleeper('bystander'));
    const pids = await Promise.all(['child', 'bare', 'daemon', 'agent', 'bystander'].map(pidIn));
    expect(await json('session', 'stop', 'tree')).toMatchObject({ status: 'stopped' });
    expect(pids.map(isRunning)).toEqual([false, false, false, false, true]);
  });

  test('restarts at once leave one program running', async () => {
    await launch(sandbox, 'again', sleeper('again'));
    const first = await pidIn('again');
    await Promise.all([1, 2, 3].map(() => json('session', 'restart', 'again')));
    await untilPaneShows(sandbox, 'again', 'I am again');
    const running = readFileSync(join(sandbox.home, 'again'), 'utf8').trim().split('\n').filter(isRunning);
    expect(running).toHaveLength(1);
    expect(running).not.toContain(first);
  });

  test('sessions and their scrollback outlive a crash and a shutdown, and an exit in between is noticed', async () => {
    await launch(sandbox, 'survivor', `seq -f "line %g" 300; ${sleeper('survivor')}`);
    await launch(
      sandbox,
      'quitter',
      'echo $$ > quitter; until [ -e go ]; do sleep 0.05; done; echo bye; exit 7',
    );
    const [survivor, quitter] = [await pidIn('survivor'), await pidIn('quitter')];
    process.kill(await enginePid(sandbox), 'SIGKILL');
    await untilPaneShows(sandbox, 'survivor', 'I am survivor');
    await json('shutdown');
    shell(sandbox, 'touch go');
    await expect.poll(() => isRunning(quitter)).toBe(false);

    expect(await json('session', 'show', 'quitter')).toMatchObject({ status: 'error', exit_code: 7 });
    expect(await pane(sandbox, 'quitter')).toBe('bye\n');
    expect(await pane(sandbox, 'survivor')).toMatch(/^line 1\n.*line 300\nI am survivor\n$/s);
    expect(isRunning(survivor)).toBe(true);
  });

  test('a hidden flood holds up no other session, and opening and closing leaks no pty', async () => {
    const openPtys = () =>
      shell(
        sandbox,
        'for pid; do ls -l /proc/$pid/fd 2>/dev/null; done | grep -c ptmx',
        ...processesMentioning(sandbox.root).map(({ pid }) => String(pid)),
      );
    await launch(sandbox, 'flood', 'yes');
    const before = openPtys();
    await json('add', '-t', 'churn', '-c', 'echo ready; sleep 600');
    for (let round = 0; round < 5; round++) {
      await sandbox.call('session.start', { session: 'churn' });
      await untilPaneShows(sandbox, 'churn', 'ready');
      await sandbox.call('session.stop', { session: 'churn' });
    }
    await expect.poll(openPtys).toBe(before);
    expect(await json('session', 'stop', 'flood')).toMatchObject({ status: 'stopped' });
  });

  test('when the terminal host is killed, its sessions say so and can be started again', async () => {
    await launch(sandbox, 'orphan', 'echo $PPID > host; echo up; sleep 600');
    const hostPid = host === 'tmux' ? tmux(sandbox, 'display', '-p', '#{pid}') : await pidIn('host');
    process.kill(Number(hostPid), 'SIGKILL');
    expect((await untilState('orphan', 'failed')).failure.kind).toBe('lost');
    await json('session', 'start', 'orphan');
    await untilPaneShows(sandbox, 'orphan', 'up');
  });
});
