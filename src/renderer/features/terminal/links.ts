import { WebLinksAddon } from '@xterm/addon-web-links';
import type { ILink, Terminal } from '@xterm/xterm';
import { MAX_LINKED_PATHS } from '../../../shared/terminal-port.ts';
import { call, desktop, isMac } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { showEditor } from '../sessions/editor-pane.ts';
import { shortPath } from '../workspace/store.ts';
import { fileOfUrl, type FileReference, fileReferences } from './file-references.ts';
import { lineAt, locator } from './logical-line.ts';

const WEB = /^(?:https?|mailto):/i;
/** A path is looked for this many wrapped rows from the pointer. */
const REACH = 4;
/** xterm.js asks again each time that it draws the row under the pointer. */
const REMEMBER_MS = 2000;

/** A plain click is for the focus, the selection and the program. */
const opens = (event: MouseEvent): boolean => event.button === 0 && (isMac ? event.metaKey : event.ctrlKey);

async function edit(session: string, file: Pick<FileReference, 'path' | 'line' | 'column'>): Promise<void> {
  const { path, line, column } = file;
  await showEditor(await call('terminal.editFile', { session, path, line, column }), session);
}

/** Web addresses and files that are printed, and links that a program marks up (OSC 8). */
export function followLinks(terminal: Terminal, sessionId: () => string | undefined): void {
  const element = terminal.element!;
  // A marked-up link's text need not be its address.
  const hover = (target: string): void =>
    void (element.title = `${target}\n${isMac ? '⌘' : 'Ctrl'}-click to open`);
  const leave = (): void => element.removeAttribute('title');

  function activate(event: MouseEvent, url: string): void {
    const [session, file] = [sessionId(), fileOfUrl(url)];
    if (!opens(event)) return;
    attempt(session && file && !WEB.test(url) ? edit(session, file) : desktop('openLink', { url }));
  }

  let last: { key: string; at: number; files: Promise<(string | null)[]> } | undefined;
  function findFiles(session: string, paths: string[]): Promise<(string | null)[]> {
    const key = JSON.stringify([session, paths]);
    if (last?.key !== key || performance.now() - last.at > REMEMBER_MS)
      last = { key, at: performance.now(), files: call('terminal.findFiles', { session, paths }) };
    return last.files;
  }

  async function fileLinks(row: number): Promise<ILink[]> {
    const [session, buffer] = [sessionId(), terminal.buffer.active];
    const line = lineAt(buffer, row, REACH);
    const references = fileReferences(line.text).slice(0, MAX_LINKED_PATHS);
    if (!session || references.length === 0) return [];
    const files = await findFiles(
      session,
      references.map(({ path }) => path),
    );
    return references.flatMap((reference, index): ILink[] => {
      const path = files[index];
      const runs = path ? locator(buffer, line)(reference.start, reference.end) : [];
      const [first, end] = [runs[0], runs.at(-1)];
      if (!path || !first || !end) return [];
      const range = {
        start: { x: first.col + 1, y: first.row + 1 },
        end: { x: end.col + end.width, y: end.row + 1 },
      };
      return [
        {
          range,
          text: path,
          activate: (event) => opens(event) && attempt(edit(session, { ...reference, path })),
          hover: () => hover(shortPath(path)),
          leave,
        },
      ];
    });
  }

  const hints = { hover: (_event: MouseEvent, url: string) => hover(url), leave };
  terminal.options.linkHandler = { activate, allowNonHttpProtocols: true, ...hints };
  terminal.loadAddon(new WebLinksAddon(activate, hints));
  let asked = 0;
  terminal.registerLinkProvider({
    provideLinks(y, answer) {
      const turn = ++asked;
      // xterm.js would take a late answer for one about the row that the pointer is on by then.
      void fileLinks(y - 1)
        .catch(() => [])
        .then((links) => turn === asked && answer(links.length > 0 ? links : undefined));
    },
  });
  // The click that opens a link does not also reach a program that has taken the mouse.
  element.querySelector<HTMLElement>('.xterm-screen')!.addEventListener('mousedown', (event) => {
    if (!element.title || !opens(event)) return;
    event.stopPropagation();
    event.preventDefault();
    terminal.focus();
  });
}
