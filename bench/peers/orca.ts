// Drives Orca 1.1.22. Not being packaged, it looks for no updates.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Terminal } from '@xterm/xterm';
import { clickMs } from '../rig/probes.ts';
import type { GitProduct } from '../rig/product.ts';
import { ownProcessesOf } from '../rig/usage.ts';
import type { Window } from '../rig/window.ts';
import type { PeerPage } from './page.ts';
import { orStall, Peer, type PeerSession } from './peer.ts';

interface Fiber {
  return: Fiber | null;
  memoizedProps?: { tabId?: string };
  memoizedState: Hook | null;
}

interface Hook {
  next: Hook | null;
  memoizedState?: { current?: unknown };
}

interface Pane {
  terminal: Terminal;
  pty: string;
}

declare const api: {
  pty: {
    write(id: string, data: string): void;
    onData(listener: (output: { id: string; data: string }) => void): () => void;
  };
};

/** Runs in the page. */
async function createPage(): Promise<PeerPage> {
  const panes = new Map<string, Pane>();

  /** The built app has no handle on its terminals but the refs of the component around each. */
  function refsAround(element: Element): unknown[] {
    const key = Object.keys(element).find((name) => name.startsWith('__reactFiber'));
    if (!key) return refsAround(element.parentElement!);
    let fiber = Reflect.get(element, key) as Fiber;
    while (!fiber.memoizedProps?.tabId) fiber = fiber.return!;
    const refs = [];
    for (let hook = fiber.memoizedState; hook; hook = hook.next) refs.push(hook.memoizedState?.current);
    return refs;
  }

  function paneInView(): Pane | undefined {
    const element = [...document.querySelectorAll('.xterm')].find((found) => found.checkVisibility());
    const refs = element ? refsAround(element) : [];
    const values = refs.flatMap((ref) => (ref instanceof Map ? [...ref.values()] : [ref]));
    const terminal = values.find((value) => value?.getPanes)?.getPanes()[0]?.terminal;
    const pty = values.find((value) => value?.getPtyId)?.getPtyId();
    return terminal && pty ? { terminal, pty } : undefined;
  }

  /** The list draws only the rows in view. */
  async function row(title: string): Promise<HTMLElement> {
    for (;;) {
      const list = document.querySelector('[aria-label=Worktrees]');
      const name = [...(list?.querySelectorAll<HTMLElement>('.font-semibold') ?? [])].find(
        (found) => found.textContent === title,
      );
      if (name) return name;
      const before = list?.scrollTop;
      list?.scrollBy({ top: list.clientHeight, behavior: 'instant' });
      if (list?.scrollTop === before) list?.scrollTo({ top: 0, behavior: 'instant' });
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }

  return {
    row,
    terminal: (title) => panes.get(title)?.terminal,
    async addShell(title) {
      (await row(title)).click();
      while (!panes.has(title)) {
        await new Promise(requestAnimationFrame);
        const pane = paneInView();
        if (pane && ![...panes.values()].some(({ pty }) => pty === pane.pty)) panes.set(title, pane);
      }
    },
    write: (title, text) => api.pty.write(panes.get(title)!.pty, text),
    listen: (title, onOutput) =>
      api.pty.onData(({ id, data }) => id === panes.get(title)!.pty && onOutput(data)),
  };
}

/** Each session is a project of its own in the sidebar, and the first has a terminal to restore. */
function savedState(sessions: PeerSession[]): object {
  const idOf = ({ title, path }: PeerSession): string => `${title}::${path}`;
  const first = sessions[0]!;
  const tab = {
    id: 'tab',
    ptyId: '1',
    worktreeId: idOf(first),
    title: 'Terminal',
    sortOrder: 0,
    createdAt: 0,
  };
  return {
    repos: sessions.map(({ title, path }) => ({
      id: title,
      path,
      displayName: title,
      badgeColor: 'gray',
      addedAt: 0,
      kind: existsSync(join(path, '.git')) ? 'git' : 'folder',
      worktreeBaseRef: 'main',
    })),
    worktreeMeta: Object.fromEntries(
      sessions.map((session) => [idOf(session), { displayName: session.title }]),
    ),
    workspaceSession: {
      activeRepoId: first.title,
      activeWorktreeId: idOf(first),
      activeTabId: tab.id,
      tabsByWorktree: { [idOf(first)]: [tab] },
    },
  };
}

export class Orca extends Peer implements GitProduct {
  static readonly entry = 'out/main/index.js';
  override readonly keepsSessions = false;
  protected readonly createPage = createPage;

  protected launch(sessions: PeerSession[]): Promise<Window> {
    const folder = join(this.sandbox.home, '.config', 'orca-dev');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'orca-data.json'), JSON.stringify(savedState(sessions)));
    return this.openApp(this.place.copy);
  }

  /** The form has chosen the repository of the session in view. */
  async newWorktreeMs(_repository: string, branch: string): Promise<number> {
    const { page } = this;
    await page.getByRole('button', { name: 'Add worktree' }).click();
    await page.getByPlaceholder('feature/my-feature').fill(branch);
    await this.settle();
    return orStall(clickMs(page.getByRole('button', { name: 'Create', exact: true }), '.xterm-rows', branch));
  }

  /** The list of changed files is open beforehand. */
  async openDiffMs(file: string, word: string): Promise<number> {
    const { page } = this;
    const entry = page.locator('[draggable=true]').getByText(file, { exact: true });
    if (!(await entry.isVisible())) {
      await page.locator('.sidebar-toggle').last().click();
      await page.getByRole('button', { name: 'Source Control' }).click();
      await entry.waitFor();
      await this.settle();
    }
    const took = await orStall(clickMs(entry, '.monaco-diff-editor .view-lines', word));
    await page.keyboard.press('Control+w');
    await page.locator('.monaco-diff-editor').waitFor({ state: 'detached' });
    return took;
  }

  processes(): number[] {
    return ownProcessesOf(this.window!.pid);
  }
}
