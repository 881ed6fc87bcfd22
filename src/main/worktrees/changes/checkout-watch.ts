import { existsSync, type FSWatcher, watch } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { entriesOf, type Git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';

/** Each costs one of the kernel's watches, which the user's other programs need too. The shallowest come first. */
const MAX_FOLDERS = 4000;
const GIT_STATE = /^(HEAD|index|packed-refs)$/;

/** A branch that moved leaves the files of other checkouts as they were. */
export type Disturbance = 'files' | 'refs';

/**
 * Tells when a checkout may have changed, and costs nothing meanwhile. Node's recursive watch would walk all of
 * node_modules on Linux, so each folder that git does not ignore has a watch of its own.
 */
export class CheckoutWatch {
  /** Resolves once changes are noticed. */
  readonly ready: Promise<void>;
  readonly #git: Git;
  readonly #repository: Repository;
  readonly #notify: (what: Disturbance) => void;
  readonly #watchers = new Map<string, FSWatcher>();
  #ignored = new Set<string>();
  #scanning = Promise.resolve();
  #isScanDue = false;
  #isClosed = false;

  /** `git` is at the checkout's top. */
  constructor(git: Git, repository: Repository, notify: (what: Disturbance) => void) {
    this.#git = git;
    this.#repository = repository;
    this.#notify = (what) => !this.#isClosed && notify(what);
    const { gitDir, commonDir } = repository;
    this.#add(gitDir, (name) => GIT_STATE.test(name) && this.#notify('files'));
    this.#add(commonDir, (name) => name === 'packed-refs' && this.#notify('refs'));
    this.ready = this.#scanSoon();
  }

  close(): void {
    this.#isClosed = true;
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #scanSoon(): Promise<void> {
    if (this.#isScanDue) return this.#scanning;
    this.#isScanDue = true;
    // It fails when the checkout is deleted, and whoever reads it next says so.
    return (this.#scanning = this.#scanning.then(() => this.#scan()).catch(() => {}));
  }

  async #scan(): Promise<void> {
    this.#isScanDue = false;
    if (this.#isClosed) return;
    const root = this.#git.folder;
    const args = [
      'status',
      '--porcelain',
      '-z',
      '--no-renames',
      '--ignored=matching',
      '--untracked-files=normal',
    ];
    const ignored = entriesOf(await this.#git.run(args)).filter((entry) => entry.startsWith('!! '));
    this.#ignored = new Set(ignored.map((entry) => join(root, entry.slice(3).replace(/\/$/, ''))));
    for (const refs of ['refs/heads', 'refs/remotes', 'reftable'])
      await this.#walk(join(this.#repository.commonDir, refs), 'refs');
    await this.#walk(root, 'files');
  }

  async #walk(top: string, what: Disturbance): Promise<void> {
    const folders = [top];
    for (const folder of folders) {
      if (this.#isClosed || (folder !== top && existsSync(join(folder, '.git')))) continue;
      this.#add(folder, (name, isRename) => void this.#onEvent(join(folder, name), isRename, what));
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        const path = join(folder, entry.name);
        if (
          entry.isDirectory() &&
          entry.name !== '.git' &&
          !this.#ignored.has(path) &&
          folders.length < MAX_FOLDERS
        )
          folders.push(path);
      }
    }
  }

  async #onEvent(path: string, isRename: boolean, what: Disturbance): Promise<void> {
    if (this.#ignored.has(path) || basename(path) === '.git' || (what === 'refs' && path.endsWith('.lock')))
      return;
    if (isRename && this.#watchers.has(path)) {
      // A folder that is made again under its old name needs new watches.
      for (const [folder, watcher] of this.#watchers) {
        if (!`${folder}/`.startsWith(`${path}/`)) continue;
        watcher.close();
        this.#watchers.delete(folder);
      }
    }
    const isFolder = isRename && (await lstat(path).catch(() => undefined))?.isDirectory();
    if (isFolder || basename(path) === '.gitignore') await this.#scanSoon();
    this.#notify(what);
  }

  #add(folder: string, listener: (name: string, isRename: boolean) => void): void {
    if (this.#watchers.has(folder)) return;
    try {
      const watcher = watch(folder, { persistent: false }, (type, name) =>
        listener(name ?? '', type === 'rename'),
      );
      this.#watchers.set(
        folder,
        watcher.on('error', () => watcher.close()),
      );
    } catch {
      // It is gone, or the kernel has no watch left. The end of an agent's turn is then what brings a new look.
    }
  }
}
