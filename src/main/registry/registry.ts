import { AsyncLocalStorage } from 'node:async_hooks';
import { dirname } from 'node:path';
import { storageFault } from '../../client/storage-fault.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { Listeners } from '../system/listeners.ts';
import type { RegistryData, SessionRecord } from './records.ts';
import type { RegistryFile } from './registry-file.ts';

const RETRY_MS = 1000;

/** The registry could not be written. */
export class UnsavedError extends MusterError {
  /** The same failure, for a change that stands all the same. */
  readonly notUndone: MusterError;
  /** The same failure, for work of which something stands. */
  readonly inPart: MusterError;

  constructor(path: string, cause: unknown) {
    const advice = storageFault(dirname(path), cause) ?? 'Check its disk space and permissions.';
    const words = (outcome: string): string =>
      `Could not save ${path} (${messageOf(cause)}), so ${outcome}. ${advice}`;
    super('STORAGE_FAILED', words('nothing changed'), { cause });
    this.notUndone = new MusterError('STORAGE_FAILED', words('it is done but not yet stored'), { cause });
    this.inPart = new MusterError('STORAGE_FAILED', words('a part of it may be done'), { cause });
  }
}

interface Work {
  /** The writes that hold its changes, and whether a failure undoes those. Absent once it is over. */
  writes?: Map<Promise<void>, boolean>;
  /** It has done something that no failed write undoes. */
  hasNoted?: boolean;
}

/** What to tell of work that has failed with `error`. */
async function failureOf(error: unknown, { writes, hasNoted }: Work): Promise<unknown> {
  if (!(error instanceof UnsavedError)) return error;
  const results = await Promise.allSettled(writes?.keys() ?? []);
  return hasNoted || results.some(({ status }) => status === 'fulfilled') ? error.inPart : error;
}

const currentWork = new AsyncLocalStorage<Work>();

function withChanges(session: SessionRecord, changes: Partial<SessionRecord>): SessionRecord {
  const changed = { ...session, ...changes };
  const left = session.conversation?.id;
  if (left === undefined || left === changed.conversation?.id) return changed;
  return { ...changed, pastConversations: [...new Set([...(session.pastConversations ?? []), left])] };
}

/**
 * What exists: sessions, groups and the layout. It lives in memory as immutable data,
 * and the changes of one turn of the event loop share one write.
 */
export class Registry {
  readonly changed = new Listeners();
  /** Fires with the error when what was noted has to wait to be written, and without one when it is. */
  readonly stuck = new Listeners<[error?: unknown]>();
  readonly #file: RegistryFile;
  #data: RegistryData;
  #onDisk: RegistryData;
  #byId: Map<string, SessionRecord> | undefined;
  #write: Promise<void> | undefined;
  /** What was noted of each session since the last write. */
  readonly #noted = new Map<string, Partial<SessionRecord>>();
  #retry: NodeJS.Timeout | undefined;

  constructor(file: RegistryFile, data: RegistryData) {
    this.#file = file;
    this.#data = this.#onDisk = data;
  }

  get data(): RegistryData {
    return this.#data;
  }

  get isStuck(): boolean {
    return !!this.#retry;
  }

  session(id: string): SessionRecord | undefined {
    this.#byId ??= new Map(this.#data.sessions.map((session) => [session.id, session]));
    return this.#byId.get(id);
  }

  /** Changes memory at once. Await `saved` before telling anyone that it is done. */
  change(changes: Partial<RegistryData>): void {
    this.#change(changes, true);
  }

  changeSession(id: string, changes: Partial<SessionRecord>): void {
    this.change({ sessions: this.#sessionsWith(id, changes) });
  }

  /** For what has happened anyway, such as an exit. A failed write does not undo it, and is tried again. */
  noteSession(id: string, changes: Partial<SessionRecord>): void {
    this.#noted.set(id, { ...this.#noted.get(id), ...changes });
    this.#change({ sessions: this.#sessionsWith(id, changes) }, false);
  }

  /** Resolves once all that the work changed is on disk. It rejects if any write of that failed, however early. */
  async durably<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const writes = new Map<Promise<void>, boolean>();
    const work: Work = { writes };
    try {
      const result = await currentWork.run(work, job);
      for (const [write, isUndone] of writes) {
        await write.catch((error: UnsavedError) => {
          throw isUndone ? error : error.notUndone;
        });
      }
      return result;
    } catch (error) {
      throw await failureOf(error, work);
    } finally {
      // Timers that the work has set keep its context.
      work.writes = undefined;
    }
  }

  /** For what a piece of work only sets off. A failure to write this job's changes does not fail that work. */
  apart(job: () => void): void {
    currentWork.run({}, job);
  }

  /** Rejects if a change could not be saved now. Call it ahead of a step that cannot be taken back. */
  async proveWritable(): Promise<void> {
    this.apart(() => this.change({}));
    await this.saved();
  }

  async close(): Promise<void> {
    if (this.isStuck) await this.#saveSoon().catch(() => {});
    clearInterval(this.#retry);
  }

  /** Resolves when the changes so far are on disk. If they cannot be written, it rejects and they are undone. */
  async saved(): Promise<void> {
    await this.#write;
  }

  #sessionsWith(id: string, changes: Partial<SessionRecord>): SessionRecord[] {
    return this.#data.sessions.map((session) =>
      session.id === id ? withChanges(session, changes) : session,
    );
  }

  #change(changes: Partial<RegistryData>, isUndoable: boolean): void {
    this.#replace({ ...this.#data, ...changes });
    const write = this.#saveSoon();
    const work = currentWork.getStore();
    if (!work?.writes) return;
    work.writes.set(write, isUndoable || !!work.writes.get(write));
    work.hasNoted ||= !isUndoable;
  }

  #saveSoon(): Promise<void> {
    if (this.#write) return this.#write;
    this.#write = this.#save();
    this.#write.catch(() => {});
    return this.#write;
  }

  /** Goes back to what is on disk, with what was noted since. */
  #undo(error: unknown): void {
    const sessions = this.#onDisk.sessions.map((session) => {
      const noted = this.#noted.get(session.id);
      return noted ? withChanges(session, noted) : session;
    });
    this.#replace({ ...this.#onDisk, sessions });
    if (this.#noted.size === 0 || this.#retry) return;
    this.#retry = setInterval(() => this.#saveSoon(), RETRY_MS).unref();
    this.stuck.emit(error);
  }

  #markSaved(): void {
    this.#onDisk = this.#data;
    this.#noted.clear();
    if (!this.#retry) return;
    clearInterval(this.#retry);
    this.#retry = undefined;
    this.stuck.emit();
  }

  #replace(data: RegistryData): void {
    if (data.sessions !== this.#data.sessions) this.#byId = undefined;
    this.#data = data;
    this.changed.emit();
  }

  async #save(): Promise<void> {
    try {
      await new Promise(setImmediate);
      await this.#file.open();
      // From here on, what a listener changes in turn needs a write of its own.
      this.#write = undefined;
      this.#file.write(this.#data);
    } catch (error) {
      this.#write = undefined;
      this.#undo(error);
      throw new UnsavedError(this.#file.path, error);
    }
    this.#markSaved();
  }
}
