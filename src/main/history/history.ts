import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, MusterError } from '../../shared/errors.ts';
import type { IndexState } from '../../shared/history.ts';
import { ensurePrivateFolder } from '../system/files.ts';
import { Listeners } from '../system/listeners.ts';
import type { Log } from '../system/log.ts';
import { DamagedIndex } from './database.ts';
import { IndexProcess, ProcessLost } from './index-process.ts';
import type { DataFolder, Progress, Swept } from './protocol.ts';
import type { QUERIES } from './reader/queries.ts';

/** Enough to lose both processes and then meet damage. */
const ATTEMPTS = 5;

type Queries = typeof QUERIES;
type QueryInput<Name extends keyof Queries> = Parameters<Queries[Name]>[1];
type QueryResult<Name extends keyof Queries> = Awaited<ReturnType<Queries[Name]>>;

export interface Freshness {
  /** The index is to hold all that was written before this time; by default, now. */
  asOf?: number;
  patienceMs: number;
}

/** The index of all conversations, one for a home. It does nothing, and starts no process, until it is asked. */
export class History {
  readonly path: string;
  readonly #log: Log;
  readonly #folders: () => Promise<DataFolder[]>;
  readonly #reader: IndexProcess;
  readonly #indexer: IndexProcess;
  readonly #swept = new Listeners();
  #opening: Promise<unknown> | undefined;
  #isOpen = false;
  #isClosed = false;
  #isSweeping = false;
  /** When the last finished sweep began. */
  #currentAt = 0;
  #wantedAt = 0;
  #discards = 0;
  #revision = 0;
  #progress: Progress | undefined;
  #problems: string[] = [];

  constructor(root: string, log: Log, folders: () => Promise<DataFolder[]>) {
    this.path = join(root, 'history', 'index.db');
    this.#log = log;
    this.#folders = folders;
    this.#reader = new IndexProcess('reader', this.path);
    this.#indexer = new IndexProcess('indexer', this.path, (progress) => {
      this.#progress = progress;
      this.#revision++;
    });
  }

  /** Has the index catch up, and waits for that as long as it may. The work goes on after it has stopped waiting. */
  async update({ asOf = Infinity, patienceMs }: Freshness): Promise<IndexState> {
    if (this.#isOpen && !existsSync(this.path)) this.#discard();
    // The clock has been set back.
    if (Math.max(this.#currentAt, this.#wantedAt) > Date.now()) this.#currentAt = this.#wantedAt = 0;
    const wantedAt = Math.max(Math.min(asOf, Date.now()), 1);
    const isCurrent = (): boolean => this.#currentAt >= wantedAt;
    this.#wantedAt = Math.max(this.#wantedAt, wantedAt);
    if (!this.#isSweeping) void this.#sweep();
    if (!isCurrent() && patienceMs > 0)
      await this.#swept.until(() => this.#isClosed || isCurrent(), patienceMs);
    this.#requireRunning();
    const [progress, problems, revision] = [this.#progress, this.#problems, this.#revision];
    return { isCurrent: isCurrent(), progress, problems, revision };
  }

  /** Catches up in the background, unless nobody has searched yet. */
  updateIfUsed(): void {
    if (!this.#isClosed && existsSync(this.path)) void this.update({ patienceMs: 0 });
  }

  /** Runs one of the reader's queries, on an index that has caught up as far as patience allows. */
  async ask<Name extends keyof Queries>(
    name: Name,
    input: QueryInput<Name>,
    freshness: Freshness,
  ): Promise<{ result: QueryResult<Name>; index: IndexState }> {
    try {
      return await this.#mending(async () => {
        const index = await this.update(freshness);
        await this.#open();
        return { result: (await this.#reader.request(name, input)) as QueryResult<Name>, index };
      });
    } catch (error) {
      if (error instanceof MusterError && error.code !== 'INTERNAL') throw error;
      throw new MusterError(
        'STORAGE_FAILED',
        `The search index cannot be read: ${messageOf(error)}. Delete ${dirname(this.path)} to have it built anew.`,
      );
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#reader.stop();
    this.#indexer.stop();
    this.#swept.emit();
  }

  #requireRunning(): void {
    if (this.#isClosed) throw new MusterError('ENGINE_UNAVAILABLE', 'Muster is closing. Try again.');
  }

  /** The reader makes the tables, so that two processes do not race to. */
  async #open(): Promise<void> {
    this.#requireRunning();
    if (this.#isOpen) return;
    ensurePrivateFolder(dirname(this.path));
    await (this.#opening ??= this.#reader.request('open', {}).finally(() => (this.#opening = undefined)));
    this.#requireRunning();
    this.#isOpen = true;
  }

  async #sweep(): Promise<void> {
    this.#isSweeping = true;
    while (this.#currentAt < this.#wantedAt && !this.#isClosed) {
      const startedAt = Date.now();
      try {
        const swept = await this.#mending(async () => {
          const [folders] = await Promise.all([this.#folders(), this.#open()]);
          await this.#open();
          return (await this.#indexer.request('sweep', folders)) as Swept;
        });
        this.#problems = swept.problems;
        if (swept.hasWritten) this.#revision++;
      } catch (err) {
        if (!this.#isClosed) this.#log.error({ err }, 'could not update the search index');
        this.#problems = [`The index ${this.path} cannot be updated: ${messageOf(err)}`];
      }
      this.#progress = undefined;
      this.#currentAt = startedAt;
      this.#swept.emit();
    }
    this.#isSweeping = false;
  }

  /** Tries again after a process was lost, and on a new index after damage. */
  async #mending<Result>(job: () => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      const discards = this.#discards;
      try {
        return await job();
      } catch (err) {
        this.#requireRunning();
        if (attempt === ATTEMPTS || !(err instanceof DamagedIndex || err instanceof ProcessLost)) throw err;
        this.#log.warn({ err }, 'mending the search index');
        if (err instanceof DamagedIndex && discards === this.#discards) this.#discard();
      }
    }
  }

  #discard(): void {
    this.#reader.stop();
    this.#indexer.stop();
    for (const suffix of ['-wal', '-shm', '']) rmSync(this.path + suffix, { force: true });
    this.#isOpen = false;
    this.#currentAt = 0;
    this.#discards++;
    this.#revision++;
  }
}
