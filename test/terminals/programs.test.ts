import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS, isAlive, processes, useHost } from './rig.ts';

const AWKWARD = [
  'fix it;',
  ';',
  '--help',
  'Enter',
  '',
  '~',
  '#{pane_id} ##[x] #(id)',
  `"'$(id)\` \\`,
  'a\n  # b\r\t',
  '日本語 ✅',
  '%if',
];
const REPORT =
  'require("fs").writeFileSync("report", JSON.stringify({ argv: process.argv.slice(1), cwd: process.cwd(), pid: process.pid }))';
const RECORD_INPUT = 'stty raw -echo; echo ready; exec cat > input';

describe.each(HOSTS)('programs on the %s host', (kind) => {
  test('asking for the list starts nothing', async () => {
    const rig = useHost(kind);
    expect(await rig.host.list()).toEqual([]);
    await rig.host.dispose('unknown');
    await expect(rig.host.screen('unknown')).rejects.toMatchObject({ code: 'NOT_FOUND' });
    expect(readdirSync(rig.folder)).toEqual([]);
  });

  test('arguments and the folder arrive as text, and the pid is the program’s own', async () => {
    const rig = useHost(kind);
    const name = `a "b" #{pid} ##[x] $HOME;\n日本`;
    const cwd = join(rig.folder, name);
    mkdirSync(cwd);
    const args = [...AWKWARD, 'é;\n'.repeat(30_000)];
    const { id, pid } = await rig.spawn({
      argv: [process.env.MUSTER_TEST_NODE, '-e', REPORT, '--', ...args],
      cwd,
    });
    expect(await rig.untilExit(id)).toEqual({ id, code: 0 });
    expect(JSON.parse(rig.file(join(name, 'report')))).toEqual({ argv: args, cwd, pid });
  });

  test.each(['my program; true', 'a=b'])('a lone program named %j is run, not read', async (name) => {
    const rig = useHost(kind);
    mkdirSync(join(rig.folder, name));
    symlinkSync('/bin/pwd', join(rig.folder, name, 'pwd'));
    const { id } = await rig.spawn({ argv: [join(rig.folder, name, 'pwd')] });
    await rig.untilExit(id);
    expect(await rig.text(id)).toBe(rig.folder);
  });

  test('each program gets exactly its own environment, and ps shows none of it', async () => {
    const rig = useHost(kind);
    const environments = [
      { TOKEN: 'secret-of-a', TERM: 'xterm-256color', SHELL: '/bin/fish', PATH: '/nowhere', EMPTY: '' },
      { TOKEN: 'secret-of-b', 'odd.name%%': `two  words '"\${TOKEN}" \\n #{pid} 日本語;` },
      {},
    ];
    for (const env of environments) {
      const { id } = await rig.spawn({ argv: ['/usr/bin/env'], env });
      await rig.untilExit(id);
      expect(await rig.text(id)).toBe(
        Object.entries(env)
          .map((entry) => entry.join('='))
          .join('\n'),
      );
      await rig.spawn({ argv: ['/bin/cat'], env });
    }
    expect(processes().filter(({ args }) => args.includes('secret-of-'))).toEqual([]);
  });

  test('a missing folder is refused, and a missing program ends with the reason', async () => {
    const rig = useHost(kind);
    await expect(rig.sh('true', { cwd: join(rig.folder, 'gone') })).rejects.toThrow(/gone does not exist/);
    await expect(rig.sh('a\0b')).rejects.toThrow(/NUL/);
    const { id } = await rig.spawn({ argv: ['/no/such/program'] });
    expect(await rig.untilExit(id)).toEqual({ id, code: 127 });
    expect(await rig.text(id)).toContain('/no/such/program');
  });

  test('programs that end at once are each reported once, with all of their output', async () => {
    const rig = useHost(kind);
    const numbers = Array.from({ length: 4000 }, (_, index) => index + 1).join('\n');
    const started = await Promise.all(
      Array.from({ length: 12 }, (_, code) => rig.sh(`seq 4000; exit ${code}`)),
    );
    for (const [code, { id }] of started.entries()) {
      expect(await rig.untilExit(id)).toEqual({ id, code });
      expect((await rig.text(id)).slice(-20)).toBe(numbers.slice(-20));
      expect(await rig.text(id)).toBe(numbers);
    }
    expect(rig.exits).toHaveLength(12);
  });

  test('a signal is reported, even when a child still holds the terminal', async () => {
    const rig = useHost(kind);
    const { id, pid } = await rig.sh('trap "" HUP; sleep 60 & echo $! > child; echo ready; wait');
    await rig.untilText(id, 'ready');
    process.kill(pid, 'SIGKILL');
    const exit = await rig.untilExit(id);
    process.kill(Number(rig.file('child')), 'SIGKILL');
    expect(exit).toEqual({ id, signal: 9 });
  });

  test('programs outlive the engine, and one that ended meanwhile is listed with its exit', async () => {
    const rig = useHost(kind);
    const lives = await rig.sh('echo 日本語 ✅; read line; exit 4');
    const ends = await rig.sh('echo last words; exec cat');
    await rig.untilText(ends.id, 'last words');
    await rig.reopen(async () => {
      process.kill(ends.pid, 'SIGTERM');
      await expect.poll(() => isAlive(ends.pid)).toBe(false);
    });
    await expect.poll(() => rig.host.list()).toContainEqual({ ...ends, exit: { signal: 15 } });
    expect(await rig.host.list()).toContainEqual(lives);
    expect(await rig.text(ends.id)).toBe('last words');
    expect(await rig.text(lives.id)).toBe('日本語 ✅');
    await rig.host.write(lives.id, Buffer.from('\r'));
    expect(await rig.untilExit(lives.id)).toEqual({ id: lives.id, code: 4 });
  });

  test('an ended terminal takes nothing from one with a longer name', async () => {
    const rig = useHost(kind);
    await rig.sh('true', { id: 'api' });
    const other = await rig.sh(RECORD_INPUT, { id: 'api-2' });
    await rig.untilExit('api');
    await rig.untilText('api-2', 'ready');
    await rig.host.write('api', Buffer.from('typed'));
    await rig.host.paste('api', 'pasted');
    await rig.host.dispose('api');
    await rig.host.dispose('api');
    await expect(rig.host.write('api', Buffer.from('late'))).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await rig.host.write('api-2', Buffer.from('own'));
    await expect.poll(() => rig.file('input')).toBe('own');
    expect(await rig.host.list()).toEqual([other]);
  });

  test('typed bytes arrive unchanged', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(RECORD_INPUT);
    await rig.untilText(id, 'ready');
    const text = String.fromCharCode(...Array(128).keys()) + AWKWARD.join('').repeat(300);
    await rig.host.write(id, Buffer.from(text));
    await expect.poll(() => rig.file('input')).toBe(text);
  });

  test.each([
    ['as it is', '', (text) => text],
    ['in brackets when asked', '\\033[?2004h', (text) => `\x1b[200~${text}\x1b[201~`],
  ])('a paste arrives %s, and cannot close its own bracket', async (_, mode, wrap) => {
    const rig = useHost(kind);
    const { id } = await rig.sh(`printf '${mode}'; ${RECORD_INPUT}`);
    await rig.untilText(id, 'ready');
    const line = `-n "$(id)" #{pid} ~ 日本語\t;`;
    await rig.host.paste(id, `${line}\r\n${line}\n`.repeat(500) + '\x1b[201~\x03\x9b');
    await expect.poll(() => rig.file('input')).toBe(wrap(`${line}\r`.repeat(1000) + '[201~'));
  });

  test('the screen has its rows, title and cursor, and the text has colours and whole lines', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(
      `printf '\\033]2;✳ my  title\\007\\033[31mred\\033[0m\\n%030d\\n%%end 1 1 1\\n> ' 0; exec cat`,
      { size: { cols: 20, rows: 6 } },
    );
    await expect
      .poll(() => rig.host.screen(id))
      .toEqual({
        lines: ['red', '0'.repeat(20), '0'.repeat(10), '%end 1 1 1', '>', ''],
        unwrapped: ['red', '0'.repeat(30), '%end 1 1 1', '>', ''],
        title: '✳ my  title',
        columns: 20,
        cursor: { row: 4, col: 2 },
      });
    expect(await rig.text(id)).toBe(`red\n${'0'.repeat(30)}\n%end 1 1 1\n>`);
    const coloured = await rig.host.text(id, { colors: true });
    expect(coloured).toContain('\x1b[31mred');
    expect(coloured.replace(/\x1b\[[\d;]*m/g, '')).toBe(await rig.text(id));
  });

  test('an observer gets every title in order, also one that is replaced at once or comes in pieces', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(
      `read a; printf '\\033]0;✦ one\\007\\033]2;two\\033\\\\\\033]7501;x\\007\\033]0;th'; read a; printf 'ree\\007'; read a`,
    );
    const titles = [];
    let isFollowed = false;
    rig.host.observe(id, { onTitle: (title) => titles.push(title) });
    const stop = rig.host.observe(id, { onScreen: () => (isFollowed = true) });
    await expect.poll(() => isFollowed).toBe(true);
    stop();
    await rig.host.write(id, Buffer.from('\r'));
    await expect.poll(() => titles).toEqual(['✦ one', 'two']);
    await rig.host.write(id, Buffer.from('\r'));
    await expect.poll(() => titles).toEqual(['✦ one', 'two', expect.stringMatching(/^th\s*ree$/)]);
  });

  test('an observer gets the first status sequence and each change of the screen', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(
      `printf '\\033]7501;state=idle\\033\\\\'; while read n; do printf '\\033]7501;n=%s\\007got %s\\n' $n $n; done`,
    );
    const statuses = [];
    const stop = rig.host.observe(id, { onProgramStatus: (payload) => statuses.push(payload) });
    await expect.poll(() => statuses).toEqual(['state=idle']);
    await rig.host.write(id, Buffer.from('1\r'));
    await expect.poll(() => statuses).toEqual(['state=idle', 'n=1']);
    stop();

    await rig.reopen();
    let screen;
    rig.host.observe(id, { onScreen: (next) => (screen = next) });
    await expect.poll(() => screen?.lines).toContain('got 1');
    expect(screen.title).toBe('');
    for (const n of [2, 3, 4]) {
      await rig.host.write(id, Buffer.from(`${n}\r`));
      await expect.poll(() => screen.lines).toContain(`got ${n}`);
    }
    expect(statuses).toHaveLength(2);
  });

  test('when the host dies, each terminal is lost once and the next one starts', async () => {
    const rig = useHost(kind);
    const first = await rig.sh('exec cat');
    const second = await rig.sh('exec cat');
    const view = await rig.view(first.id);
    process.kill(rig.hostPid(), 'SIGKILL');
    await expect.poll(() => rig.exits).toEqual([first, second].map(({ id }) => ({ id, lost: true })));
    await expect.poll(() => view.seen.closed).toBe(true);
    const third = await rig.sh('exec cat');
    expect(await rig.host.list()).toEqual([third]);
  });
});
