import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { enginePid, hostConfig, HOSTS, PARROT_CONFIG, PARROT_SCRIPT, tmux } from '../cli/helpers.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { processes } from '../terminals/rig.ts';

// Some of these pause, since time passing is what they test. They count work, and never time it.
const SESSIONS = 100;
const LONG = { timeout: 1_200_000, concurrent: false };
const procFile = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
const figure = (pid, name, key) => Number(new RegExp(`${key}:\\s*(\\d+)`).exec(procFile(pid, name))[1]);
/** The page faults of the children that it has waited for, which any child that came and went adds to. */
const workOfChildren = (pid) => Number(procFile(pid, 'stat').split(') ')[1].split(' ')[8]);

// `expect.poll` loses track of tests that run side by side.
const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 25 });
const untilPaneShows = (sandbox, session, text) =>
  until(async () => expect((await sandbox.call('session.paneText', { session })).text).toContain(text));

function useHome(host) {
  const sandbox = sharedSandbox({ config: hostConfig(host) + PARROT_CONFIG });
  sandbox.script('parrot', PARROT_SCRIPT);
  let asked = 0;
  return {
    sandbox,
    start: (title, command = 'parrot') =>
      sandbox.call('session.add', { title, command, path: sandbox.home, start: true }),
    hostPid: () =>
      host === 'tmux'
        ? Number(tmux(sandbox, 'display', '-p', '#{pid}'))
        : processes().find(({ args }) => args.includes(`${sandbox.paths.runtime}/pty-`)).pid,
    async untilAnswers(session) {
      await sandbox.call('session.press', { session, keys: [`key ${++asked}\r`] });
      await untilPaneShows(sandbox, session, `heard [key ${asked}]`);
    },
  };
}

describe.concurrent.each(HOSTS)('100 idle sessions on %s', (host) => {
  const { sandbox, start, hostPid, untilAnswers } = useHome(host);
  const all = () => sandbox.call('session.list', {});
  const untilAllIdle = () =>
    until(async () => expect((await all()).map(({ state }) => state)).toEqual(Array(SESSIONS).fill('idle')));

  beforeAll(async () => {
    for (let number = 0; number < SESSIONS; number++) await start(`s${number}`);
    await untilAllIdle();
  }, LONG.timeout);

  test('start no process and cost no query each, also after a stall', LONG, async () => {
    const pids = [await enginePid(sandbox), hostPid()];
    const work = () => ({ children: pids.map(workOfChildren), writes: figure(pids[0], 'io', 'syscw') });
    await pause(10_000);
    const before = work();
    await pause(15_000);
    for (const pid of pids) process.kill(pid, 'SIGSTOP');
    await pause(30_000);
    for (const pid of pids) process.kill(pid, 'SIGCONT');
    await pause(5000);
    expect(work().children).toEqual(before.children);
    expect(work().writes - before.writes).toBeLessThan(SESSIONS);
    await untilAllIdle();
  });

  test('keep their state and their programs through queries that time out', LONG, async () => {
    const before = (await all()).map(({ terminalId }) => terminalId);
    const pid = hostPid();
    process.kill(pid, 'SIGSTOP');
    try {
      await expect(sandbox.call('session.paneText', { session: 's1' })).rejects.toThrow('did not answer');
      await untilAllIdle();
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await untilPaneShows(sandbox, 's1', 'parrot>');
    await untilAllIdle();
    expect((await all()).map(({ terminalId }) => terminalId)).toEqual(before);
    expect(await sandbox.call('event.list', {})).toEqual([]);
  });

  test('leave the host no stray client through ten restarts', LONG, async () => {
    const descriptors = () => readdirSync(`/proc/${hostPid()}/fd`).length;
    const before = descriptors();
    for (let round = 0; round < 10; round++) {
      if (round % 2 === 0) process.kill(await enginePid(sandbox), 'SIGKILL');
      else await sandbox.json('shutdown');
      await untilAnswers(`s${round}`);
    }
    await until(() => expect(descriptors()).toBeLessThanOrEqual(before));
  });
});

describe.concurrent.each(HOSTS)('beside a hidden flood on %s', (host) => {
  const { sandbox, start, hostPid, untilAnswers } = useHome(host);

  test('500 starts and stops over 5 minutes leave no pty open, and memory levels off', LONG, async () => {
    await start('bystander');
    // It gives way to other work, so that the machine stays usable.
    const { terminalId } = await start('flood', 'nice yes');
    await untilPaneShows(sandbox, 'flood', 'y\ny\ny');
    await sandbox.json('add', '-t', 'churn', '-c', 'echo ready; exec cat');
    const pids = [await enginePid(sandbox), hostPid()];
    const descriptors = () => readdirSync(`/proc/${pids[1]}/fd`).length;
    const before = descriptors();
    const kilobytes = [];
    const end = Date.now() + 300_000;
    for (let round = 0; round < 500 || Date.now() < end; round++) {
      await sandbox.call('session.start', { session: 'churn' });
      await untilPaneShows(sandbox, 'churn', 'ready');
      await sandbox.call('session.stop', { session: 'churn' });
      if (round % 10 === 0) await untilAnswers('bystander');
      kilobytes.push(pids.reduce((sum, pid) => sum + figure(pid, 'status', 'VmRSS'), 0));
    }
    await until(() => expect(descriptors()).toBeLessThanOrEqual(before));
    const lowestIn = (fifth) =>
      Math.min(...kilobytes.slice((kilobytes.length * fifth) / 5, (kilobytes.length * (fifth + 1)) / 5));
    expect(lowestIn(4), `kB by fifths: ${[0, 1, 2, 3, 4].map(lowestIn)}`).toBeLessThan(lowestIn(2) * 1.2);
    expect(await sandbox.call('session.get', { session: 'flood' })).toMatchObject({ terminalId });
  });
});
