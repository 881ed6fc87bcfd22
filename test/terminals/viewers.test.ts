import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS, useHost } from './rig.ts';

const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `${from + index}`);

/** A program that prints each part, and waits for Enter before the next. */
async function printInParts(rig, parts, spec = {}) {
  parts.forEach((part, index) => writeFileSync(join(rig.folder, `part-${index}`), part));
  const steps = parts.map((_, index) => `cat part-${index}`).join('; read line; ');
  return rig.sh(`stty -echo; ${steps}; stty raw; exec cat > input`, spec);
}

const cellAt = ({ terminal }, row, col) => terminal.buffer.active.getLine(row).getCell(col);
const cursorOf = ({ terminal: { buffer } }) => [buffer.active.cursorY, buffer.active.cursorX];

describe.each(HOSTS)('viewers on the %s host', (kind) => {
  test('the screen comes first, then the history with its colours, and the cursor is where it was', async () => {
    const rig = useHost(kind);
    const long = 'wrapped '.repeat(15).trim();
    const head = `\x1b[1;31mfirst\x1b[0m \x1b[38;2;1;2;3mrgb\x1b[0m\n${long}\n`;
    const { id } = await printInParts(rig, [
      `${head}${numbers(1, 5000).join('\n')}\n\x1b[44mbar\x1b[K\x1b[0m\n> typed\x1b[2D`,
    ]);
    await rig.untilText(id, '> typed');
    const view = await rig.view(id);
    await view.untilPainted();
    expect(view.seen.paints[0]).toContain('5000');
    expect(view.seen.paints[0]).not.toContain('first');
    expect(view.rows()).toEqual([
      'first rgb',
      long.slice(0, 79),
      long.slice(80),
      ...numbers(1, 5000),
      'bar',
      '> typed',
    ]);
    expect(view.terminal.buffer.active.getLine(2).isWrapped).toBe(true);
    expect([cellAt(view, 0, 0).getFgColor(), Boolean(cellAt(view, 0, 0).isBold())]).toEqual([1, true]);
    expect(cellAt(view, 0, 6).getFgColor()).toBe(0x010203);
    expect(cellAt(view, 5003, 0).getBgColor()).toBe(4);
    expect(cellAt(view, 5004, 40).isBgDefault()).toBe(true);
    expect(cursorOf(view)).toEqual([23, 5]);
  });

  test('a full-screen program comes back with its modes, is typed nothing, and leaves to the screen it covered', async () => {
    const rig = useHost(kind);
    const modes = '\x1b[?1049h\x1b[?1h\x1b=\x1b[?1002h\x1b[?1006h\x1b[?2004h\x1b[?25l';
    const page = '\x1b[Hheader\x1b[24Hfooter\x1b[2Hone\x1b[3Htwo\x1b[2;4r\x1b[4;1Hthree';
    const { id } = await printInParts(rig, [
      `${numbers(1, 40).join('\n')}\n$ ${modes}${page}`,
      '\nfour',
      '\x1b[r\x1b[?1049lback',
    ]);
    await rig.untilText(id, 'three');
    const view = await rig.view(id);
    await view.untilPainted();
    expect(view.terminal.buffer.active.type).toBe('alternate');
    expect(view.terminal.modes).toMatchObject({
      applicationCursorKeysMode: true,
      applicationKeypadMode: true,
      mouseTrackingMode: 'drag',
    });
    expect(view.terminal._core.coreMouseService.activeEncoding).toBe('SGR');
    expect(view.terminal._core.coreService.isCursorHidden).toBe(true);
    expect(cursorOf(view)).toEqual([3, 5]);

    view.type('\r');
    await expect
      .poll(() => view.rows())
      .toEqual(['header', 'two', 'three', 'four', ...Array(19).fill(''), 'footer']);
    view.type('\r');
    await expect.poll(() => view.rows()).toEqual([...numbers(1, 40), '$ back']);
    await expect.poll(() => rig.file('input')).toBe('');
    view.type('a');
    view.viewer.paste('b\nc');
    view.type('d');
    await expect.poll(() => rig.file('input')).toBe('a\x1b[200~b\rc\x1b[201~d');
  });

  const character = Buffer.from('語');
  test.each([
    ['an escape sequence', ['a\x1b[3', '1mb'], ['ab']],
    ['a title', ['a\x1b]2;half a', ' title\x07b'], ['ab']],
    [
      'a character',
      [Buffer.concat([Buffer.from('a'), character.subarray(0, 2)]), character.subarray(2)],
      ['a語'],
    ],
    ['a line about to wrap', ['a'.repeat(80), 'b'], ['a'.repeat(80), 'b']],
  ])('a snapshot in the middle of %s loses and doubles nothing', async (_, parts, rows) => {
    const rig = useHost(kind);
    const { id } = await printInParts(rig, parts);
    await rig.untilText(id, 'a');
    const view = await rig.view(id);
    await view.untilPainted();
    view.type('\r');
    await expect.poll(() => view.text()).toBe(rows.join('\n'));
  });

  test('viewers that join while output flows each see every line once', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(
      'n=0; while [ ! -e stop ]; do printf "\\033[32m%s\\033[0m\\n" $(seq $((n+1)) $((n+5))); n=$((n+5)); sleep 0.01; done; echo $n > count; exec cat',
      { scrollback: 90_000 },
    );
    const views = [];
    for (let count = 0; count < 4; count++) {
      views.push(await rig.view(id));
      await views.at(-1).untilPainted();
    }
    await expect.poll(() => views.at(-1).text()).toContain(`\n${views.at(-1).rows().length + 20}\n`);
    writeFileSync(join(rig.folder, 'stop'), '');
    await expect.poll(() => rig.file('count')).toMatch(/\d\n/);
    for (const view of views)
      await expect.poll(() => view.text()).toBe(numbers(1, Number(rig.file('count'))).join('\n'));
  });

  test('wide characters and emoji take the same columns in the snapshot as in the host', async () => {
    const rig = useHost(kind);
    const { id } = await printInParts(rig, ['✅ 日本 e\u0301 🫠|\x1b[2;13H|\x1b[3H✅ 日本 e\u0301 🫠']);
    await expect.poll(async () => (await rig.host.screen(id)).cursor).toEqual({ row: 2, col: 12 });
    const view = await rig.view(id);
    await view.untilPainted();
    expect([0, 1].map((row) => cellAt(view, row, 12).getChars())).toEqual(['|', '|']);
  });

  test('a full-screen program’s columns stay put after an emoji of several characters', async () => {
    const rig = useHost(kind);
    const { id } = await printInParts(rig, ['\x1b[?1049h\x1b[H⚠️\x1b[1;3Ha\x1b[1;9H|\x1b[2H👩‍💻\x1b[2;9H|']);
    await rig.untilText(id, '👩‍💻');
    const view = await rig.view(id);
    await view.untilPainted();
    await expect.poll(() => [0, 1].map((row) => cellAt(view, row, 8).getChars())).toEqual(['|', '|']);
  });

  test('output goes on where it stopped, after such an emoji', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh(`printf '⚠️ ❤️ Name: '; exec cat`);
    await rig.untilText(id, 'Name');
    const view = await rig.view(id);
    await view.untilPainted();
    view.type('me');
    await expect.poll(view.text).toBe('⚠️ ❤️ Name: me');
  });

  test('a viewer that stops drawing holds up no program, and then catches up on the whole history', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh('stty -echo; echo ready; read line; seq 400000; exec cat');
    const other = await rig.sh('exec cat');
    await rig.untilText(id, 'ready');
    const view = await rig.view(id);
    await view.untilPainted();
    view.stall(true);
    view.type('\r');
    await rig.host.write(other.id, Buffer.from('still typing'));
    await rig.untilText(other.id, 'still typing');
    await expect.poll(async () => (await rig.host.screen(id)).lines).toContain('400000');
    expect(view.seen.streamedBytes).toBeLessThan(1_200_000);
    view.stall(false);
    await expect.poll(() => view.rows().slice(-10_001, -1).join()).toBe(numbers(390_001, 400_000).join());
    view.type('after\r');
    await expect.poll(() => view.screen()).toContain('after');
  });

  test('Ctrl+C gets through an endless flood, and the viewer sees how it ended', async () => {
    const rig = useHost(kind);
    const { id } = await rig.sh('trap "echo interrupted; exit 7" INT; yes');
    const view = await rig.view(id);
    await view.untilPainted();
    await expect.poll(() => view.screen()).toContain('y');
    view.type('\x03');
    expect(await rig.untilExit(id)).toEqual({ id, code: 7 });
    await expect.poll(() => view.screen().join()).toContain('interrupted');
    expect(view.seen.closed).toBe(false);
    await rig.host.dispose(id);
    await expect.poll(() => view.seen.closed).toBe(true);
  });

  test('a terminal has its own size, takes its viewer’s, and keeps it when hidden', async () => {
    const rig = useHost(kind);
    const reportSize = 'while read line; do stty size; done';
    const untilSize = (id, size) =>
      expect
        .poll(async () => {
          await rig.host.write(id, Buffer.from('\r'));
          return (await rig.text(id)).split('\n').at(-1);
        })
        .toBe(size);
    const { id } = await rig.sh(reportSize, { size: { cols: 132, rows: 43 } });
    await untilSize(id, '43 132');
    const view = await rig.view(id, { cols: 100, rows: 30 });
    await untilSize(id, '30 100');
    view.viewer.resize({ cols: 61, rows: 17 });
    await untilSize(id, '17 61');
    await expect.poll(() => [view.terminal.cols, view.terminal.rows]).toEqual([61, 17]);
    const next = await rig.sh(reportSize, { size: { cols: 120, rows: 40 } });
    await untilSize(next.id, '40 120');
    await rig.reopen();
    expect((await rig.host.screen(id)).lines).toHaveLength(17);
  });

  test('going back and forth between terminals shows each one’s own output', async () => {
    const rig = useHost(kind);
    const terminals = [
      await rig.sh('while :; do seq 300; sleep 0.01; done & exec cat > typed'),
      await rig.sh('exec cat'),
    ];
    for (let round = 0; round < 30; round++) {
      const [busy, quiet] = terminals;
      const first = await rig.view(busy.id);
      first.type('x\r');
      first.viewer.close();
      const second = await rig.view(quiet.id);
      second.type(`round ${round}\r`);
      await expect
        .poll(() => second.text(), { interval: 5 })
        .toMatch(new RegExp(`^(round \\d+\\n)*round ${round}\\nround ${round}$`));
      second.viewer.close();
    }
    await expect.poll(() => rig.file('typed')).toBe('x\n'.repeat(30));
  });

  test('the host answers a query once, viewed or not, with the colours of the last viewer', async () => {
    const rig = useHost(kind);
    const ask = `printf '\\033]11;?\\007\\033[3;4H\\033[6n'`;
    const { id } = await rig.sh(`stty raw -echo; ${ask}; head -c 31 > hidden; ${ask}; exec cat > viewed`);
    await expect.poll(async () => (await rig.host.screen(id)).cursor).toEqual({ row: 2, col: 3 });
    const view = await rig.view(id);
    await view.untilPainted();
    view.viewer.setColours({ foreground: '#000000', background: '#fffefd' });
    view.type('!');
    await expect
      .poll(() => [rig.file('hidden'), rig.file('viewed')])
      .toEqual(['\x1b]11;rgb:1010/1111/1414\x07\x1b[3;4R!', '\x1b]11;rgb:ffff/fefe/fdfd\x07\x1b[3;4R']);
  });
});
