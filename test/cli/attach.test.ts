import { describe, expect, test } from 'vitest';
import { killEngine, member, TEAM_CONFIG, untilQueued } from '../messaging/team.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { hostConfig, HOSTS, refusal, shell, titles } from './helpers.ts';
import { putMusterOnPath, userTerminal } from './user-terminal.ts';

describe.each(HOSTS)('on %s', (host) => {
  const sandbox = sharedSandbox({ config: hostConfig(host) + TEAM_CONFIG });
  putMusterOnPath(sandbox);
  /** Runs a line, and then tells whether the terminal's settings are as before. */
  const run = (line: string) =>
    userTerminal(sandbox, '/bin/bash', [
      '-c',
      `echo earlier; was=$(stty -g); ${line}; echo "exit $?"; [ "$was" = "$(stty -g)" ] && echo restored; read`,
    ]);

  test('keys, size and output pass, through a new engine too, and Ctrl+Q gives the terminal back', async () => {
    const terminal = run(`muster add -t box -c "env PS1=box: bash --norc" --attach`);
    await terminal.untilShows('box:');
    terminal.type('echo "é $((6 * 7))"; stty size\r');
    await terminal.untilShows('é 42\n30 100');

    terminal.resize(90, 20);
    await expect.poll(() => (terminal.type('clear; stty size\r'), terminal.screen())).toContain('20 90');
    terminal.type(
      String.raw`printf '\e[6n'; read -sdR; read -st 0.3 -n1 more; echo "second answer: [$more]"` + '\r',
    );
    await terminal.untilShows('second answer: []');
    terminal.type(String.raw`printf '\e[?1049h%s' full-$((1 + 1)); read; printf '\e[?1049l'` + '\r');
    await terminal.untilShows('full-2');
    terminal.type('\r');
    await terminal.untilShows('second answer: []');

    await killEngine(sandbox);
    await expect
      .poll(() => (terminal.type('\x15echo back-$((1 + 2))\r'), terminal.screen()))
      .toContain('back-3');
    terminal.type(String.raw`printf '\e[?1000h'` + '\r');
    await expect.poll(() => terminal.emulator.modes.mouseTrackingMode).toBe('vt200');
    terminal.type('\x11');
    await terminal.untilShows('earlier\nDetached from "box". It runs on.\nexit 0\nrestored');
    expect(terminal.emulator.modes).toMatchObject({ mouseTrackingMode: 'none', bracketedPasteMode: false });
  });

  test('a signal, or the end of the session, gives the terminal back too', async () => {
    await sandbox.json('launch', '-t', 'brief', '-c', 'env PS1=brief: bash --norc');
    const killed = run('muster session attach brief');
    await killed.untilShows('brief:');
    process.kill(Number(shell(sandbox, 'pgrep -P "$1"', String(killed.pid))), 'SIGTERM');
    await killed.untilShows('earlier\nexit 143\nrestored');

    const ending = run('muster session attach brief');
    await ending.untilShows('brief:');
    ending.type('exit\r');
    await ending.untilShows('"brief" has ended.');
    await ending.untilShows('exit 0\nrestored');
  });

  test('attaching counts as seeing, a draft holds messages back, and an agent is refused', async () => {
    const agent = await member(sandbox, 'agent');
    await sandbox.json('session', 'send', 'agent', 'say hello', '--wait');
    await sandbox.untilState('agent', 'finished');
    const terminal = run('muster session attach agent');
    await sandbox.untilState('agent', 'idle');
    await terminal.untilShows('hello');
    terminal.type('\x1b[200~say draft\x1b[201~');
    await terminal.untilShows('say draft');
    await sandbox.json('session', 'send', 'agent', 'say later', '--no-wait');
    await untilQueued(sandbox, 'agent', 1);
    terminal.type('\r');
    await agent.untilPrompts(['say hello', 'say draft', 'say later']);

    await run(`MUSTER_SESSION_ID=${agent.id} muster session attach box`).untilShows(
      'Only the user may attach',
    );
    expect(await sandbox.muster(['add', '-t', 'piped', '--attach'])).toEqual(refusal('needs a terminal'));
    expect(await titles(sandbox)).not.toContain('piped');
  });
});
