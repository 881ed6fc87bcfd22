import { type FSWatcher, realpathSync, statSync, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { z } from 'zod';
import type { HomePaths } from '../../client/home.ts';
import type { ConfigTable } from '../../shared/config.ts';
import { messageOf } from '../../shared/errors.ts';
import { installFile, readTextFile } from '../system/files.ts';
import { Listeners } from '../system/listeners.ts';
import type { Problems } from '../system/problems.ts';
import { parseConfig, type ParsedConfig } from './parse-config.ts';
import { type Config, configSchema } from './schema.ts';

export const MAX_BYTES: number = 1024 * 1024;
/** Editors save in several steps, and the first may be an empty file. */
const SETTLE_MS = 50;

interface Loaded {
  config: Config;
  written: ConfigTable;
}

/** config.toml, reloaded when it changes. A bad edit leaves the last good values in force, across restarts too. */
export class ConfigFile {
  readonly changed = new Listeners();
  /** Passed over, as they may be agent-deck's. One may also be a typing mistake. */
  unknownKeys: string[] = [];
  readonly path: string;
  readonly #lastGoodPath: string;
  readonly #schema: z.ZodType<Config>;
  readonly #problems: Problems;
  #loaded: Loaded | undefined;
  #stamp: string | undefined;
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(paths: HomePaths, builtInTools: string[], problems: Problems) {
    this.path = paths.config;
    this.#lastGoodPath = join(paths.runtime, 'config.last-good.toml');
    this.#schema = configSchema(builtInTools);
    this.#problems = problems;
    this.refresh();
  }

  get current(): Config {
    return (this.#loaded ??= this.#lastGood()).config;
  }

  /** The file that `current` was made from, as data. */
  get written(): ConfigTable {
    return (this.#loaded ??= this.#lastGood()).written;
  }

  get defaults(): Config {
    return this.#schema.parse({});
  }

  parse(text: string): ParsedConfig {
    return parseConfig(text, this.#schema);
  }

  /** Rereads the file if it changed. A command that follows an edit must not race the watcher. */
  refresh(): void {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
      if (stamp === this.#stamp) return;
      this.#stamp = stamp;
      this.#watch(stats ? realpathSync(this.path) : this.path);
      if (stats && stats.size > MAX_BYTES) return this.#refuse('it is larger than 1 MB');
      this.#load(readTextFile(this.path) ?? '');
    } catch (error) {
      this.#refuse(messageOf(error));
    }
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #load(text: string): void {
    const parsed = this.parse(text);
    if ('error' in parsed) return this.#refuse(parsed.error, parsed.line);
    this.#loaded = parsed;
    this.unknownKeys = parsed.unknownKeys;
    this.#problems.clear('config');
    this.changed.emit();
    installFile(this.#lastGoodPath, text);
  }

  #refuse(cause: string, line?: number): void {
    this.#problems.report({
      source: 'config',
      file: this.path,
      message: `${this.path}${line ? `, line ${line}` : ''}: ${cause}. The last good settings apply until you fix it.`,
    });
  }

  #lastGood(): Loaded {
    const parsed = this.parse(readTextFile(this.#lastGoodPath) ?? '');
    return 'config' in parsed ? parsed : { config: this.defaults, written: {} };
  }

  /** Watches folders, as editors replace the file; a link into a dotfiles repo has two. */
  #watch(target: string): void {
    this.close();
    this.#watchers = [...new Set([this.path, target])].map((file) =>
      watch(dirname(file), (_event, name) => {
        if (name !== basename(file)) return;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.refresh(), SETTLE_MS);
      }).on('error', () => {}),
    );
  }
}
