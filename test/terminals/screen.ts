import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Sandbox } from '../rig/sandbox.ts';
import type { WindowDriver } from '../window/driver.ts';

/** The terminal of the focused pane, as its user sees it. */
export function terminalIn(ui: WindowDriver, sandbox: Sandbox) {
  const terminal = () => ui.page.locator('[data-focused=true] .xterm');
  const rows = () =>
    terminal()
      .locator('.xterm-rows > div')
      .evaluateAll((all) => all.map((row) => row.textContent.replaceAll('\xa0', ' ').trimEnd()));
  const untilRow = (text) => expect.poll(rows).toContain(text);
  const untilText = (text) => expect.poll(async () => (await rows()).join('\n')).toMatch(text);
  const recorded = (title) => {
    const file = join(sandbox.home, `${title}.input`);
    return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  };
  const clipboard = () => ui.app.electron.evaluate(({ clipboard }) => clipboard.readText());
  const setClipboard = (text) =>
    ui.app.electron.evaluate(({ clipboard }, to) => clipboard.writeText(to), text);

  async function show(title) {
    await ui.row(title).click();
    await ui.untilFocused(ui.pane(title).locator('.xterm'));
  }

  async function start(title, script) {
    const command = sandbox.script(title, script);
    await sandbox.call('session.add', { title, command, path: sandbox.home, start: true });
    await show(title);
  }

  /** Starts a program that prints `output` and then records all that it is sent. */
  async function startRecorder(title, output) {
    writeFileSync(join(sandbox.home, `${title}.output`), output);
    await start(title, `stty -echo -icanon -icrnl -isig; cat ${title}.output; exec cat > ${title}.input`);
    await expect.poll(() => recorded(title)).toBeDefined();
  }

  /** The middle of a piece of text on the screen. */
  const placeOf = (text, index = 0) =>
    terminal().evaluate(
      (element, wanted) => {
        const walker = document.createTreeWalker(element.querySelector('.xterm-rows'), NodeFilter.SHOW_TEXT);
        const places = [];
        while (walker.nextNode()) {
          const at = walker.currentNode.data.indexOf(wanted.text);
          if (at === -1) continue;
          const range = new Range();
          range.setStart(walker.currentNode, at);
          range.setEnd(walker.currentNode, at + wanted.text.length);
          const { x, y, width, height } = range.getBoundingClientRect();
          places.push([x + width / 2, y + height / 2]);
        }
        return places[wanted.index];
      },
      { text, index },
    );

  async function scrollUpTo(text) {
    await terminal().hover();
    await expect
      .poll(async () => {
        for (let turn = 0; turn < 10; turn++) await ui.page.mouse.wheel(0, -100_000);
        return rows();
      })
      .toContain(text);
  }

  /** Points at some text, and returns the link that is offered there by now. */
  async function linkAt(text) {
    const [x, y] = await placeOf(text);
    const hint = () => terminal().getAttribute('title');
    await ui.page.mouse.move(x, y + 200);
    await ui.page.mouse.move(x, y);
    // The engine answers in order.
    await ui.page.evaluate(() => window.muster.call('workspace.get', {}));
    return (await hint())?.split('\n')[0];
  }

  async function clickWithCtrl() {
    await ui.page.keyboard.down('Control');
    await ui.page.mouse.down();
    await ui.page.mouse.up();
    await ui.page.keyboard.up('Control');
  }

  async function drop(files: string[]) {
    const devtools = await ui.page.context().newCDPSession(ui.page);
    const { x, y } = (await terminal().boundingBox())!;
    const drag = { x: x + 100, y: y + 100, data: { items: [], files, dragOperationsMask: 1 } };
    for (const type of ['dragEnter', 'dragOver'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, ...drag });
    await ui.page.getByText('Drop to paste it here').waitFor();
    await devtools.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
    await devtools.detach();
  }

  /** Electron's clipboard became the web's after version 41. */
  const copyImage = (file) =>
    ui.app.electron.evaluate(({ clipboard, nativeImage, ClipboardItem }, path) => {
      const image = nativeImage.createFromPath(path);
      if (clipboard.writeImage) return clipboard.writeImage(image);
      return clipboard.write([new ClipboardItem({ 'image/png': new Blob([image.toPNG()]) })]);
    }, file);

  async function configure(values) {
    const edits = Object.entries(values).map(([key, value]) => ({ key: ['terminal', key], value }));
    await ui.page.evaluate((input) => window.muster.call('config.set', input), { edits });
  }

  return {
    terminal,
    rows,
    untilRow,
    untilText,
    recorded,
    clipboard,
    setClipboard,
    show,
    start,
    startRecorder,
    placeOf,
    scrollUpTo,
    linkAt,
    clickWithCtrl,
    drop,
    copyImage,
    configure,
  };
}

export const SAMPLE_IMAGE = join(import.meta.dirname, '..', '..', 'resources', 'icons', 'app.png');
