import { type FSWatcher, mkdirSync, statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { Route } from '../../../shared/watcher.ts';
import { editJsonEntry, readJson } from '../../extensions/mcp/json-edit.ts';
import { editUserFile, readUserFile } from '../../system/user-file.ts';

/** An editor may empty a file before it writes it. */
const SETTLE_MS = 100;

const label = z
  .string()
  .trim()
  .nullish()
  .transform((value) => value ?? '');
const entrySchema = z.object({ conductor: z.string().trim().nullable(), group: label, name: label });

/** ASCII only, as other letters have look-alikes that fold into it. */
export const foldCase = (sender: string): string =>
  sender.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

export function parseRoutes(text: string | undefined): Route[] {
  if (!text?.trim()) return [];
  return Object.entries(readJson(text)).flatMap(([sender, value]) => {
    // How people write comments in JSON.
    if (typeof value === 'string' && /^(_|\/\/|#|\$)/.test(sender)) return [];
    const entry = entrySchema.safeParse(value).data;
    if (!entry) throw new Error(`the entry "${sender}" must look like {"conductor": "NAME"}`);
    return { sender, ...entry, conductor: entry.conductor ?? '' };
  });
}

/** Also takes a channels.json, which lists Slack's channels by id, each with its conductor as `prefix`. */
export function parseImportedRoutes(text: string | undefined): Route[] {
  if (text === undefined) throw new Error('there is no such file');
  const channels = z.record(z.string(), z.object({ prefix: z.string(), group: label, name: label }));
  const found = text.trim() && channels.safeParse(readJson(text)).data;
  if (!found) return parseRoutes(text);
  return Object.entries(found).map(([id, { prefix, ...rest }]) => ({
    sender: `slack:${id}`,
    conductor: prefix,
    ...rest,
  }));
}

/** clients.json, as it is on disk right now. While it cannot be read, nobody is listed. */
export class Routes {
  readonly path: string;
  readonly #onChange: () => void;
  #stamp = '';
  #routes: Route[] = [];
  #bySender = new Map<string, Route>();
  #fault: string | undefined;
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(path: string, onChange: () => void) {
    this.path = path;
    this.#onChange = onChange;
  }

  get fault(): string | undefined {
    this.#refresh();
    return this.#fault;
  }

  /** Changes with each save. */
  get stamp(): string {
    return this.#stamp;
  }

  list(): Route[] {
    this.#refresh();
    return this.#routes;
  }

  /** The exact sender first, then its domain. */
  match({ sender, alias }: { sender: string; alias?: string }): Route | undefined {
    this.#refresh();
    const names = alias ? [alias, sender] : [sender];
    const domains = names.flatMap((name) =>
      name.includes('@') ? `*${name.slice(name.lastIndexOf('@'))}` : [],
    );
    return [...names, ...domains]
      .map((key) => this.#bySender.get(key) ?? this.#bySender.get(foldCase(key)))
      .find(Boolean);
  }

  /** Sets or, with undefined, removes entries, and leaves the rest of the file as the user wrote it. */
  edit(entries: [sender: string, Omit<Route, 'sender'> | undefined][]): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    editUserFile(this.path, (text) =>
      entries.reduce(
        (edited, [sender, entry]) =>
          editJsonEntry(
            edited,
            sender,
            entry && { conductor: entry.conductor, group: entry.group, name: entry.name },
          ),
        text?.trim() ? text : '{}\n',
      ),
    );
    this.#refresh();
  }

  /** Notices an edit at once, and not only at the next event. */
  watch(): void {
    if (this.#watcher) return;
    try {
      this.#watcher = watch(dirname(this.path), { persistent: false }, (_, name) => {
        if (name === basename(this.path)) this.#tellSoon();
      }).on('error', () => this.close());
    } catch {
      // With no watches left, the next event or command notices.
    }
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    clearTimeout(this.#timer);
  }

  #tellSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#onChange, SETTLE_MS).unref();
  }

  #refresh(): void {
    const before = this.#stamp;
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false, bigint: true });
      this.#stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
      if (this.#stamp === before) return;
      [this.#routes, this.#fault] = [readUserFile(this.path, parseRoutes), undefined];
    } catch (error) {
      [this.#routes, this.#fault] = [[], messageOf(error)];
    }
    const keyed = (key: (sender: string) => string): [string, Route][] =>
      this.#routes.map((route) => [key(route.sender.trim()), route]);
    this.#bySender = new Map([...keyed(foldCase), ...keyed(String)]);
    if (before && before !== this.#stamp) this.#tellSoon();
  }
}
