import { basename, dirname } from 'node:path';
import type Conf from 'conf';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { Listeners } from '../system/listeners.ts';
import { lastGoodPath } from './load-registry.ts';
import type { RegistryData, SessionRecord } from './records.ts';

export type OpenStore = (location: { cwd: string; name: string }) => Conf | Promise<Conf>;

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
  readonly #path: string;
  readonly #openStore: OpenStore;
  #data: RegistryData;
  #onDisk: RegistryData;
  #byId: Map<string, SessionRecord> | undefined;
  #stores: Conf[] | undefined;
  #write: Promise<void> | undefined;

  constructor(path: string, data: RegistryData, openStore: OpenStore) {
    this.#path = path;
    this.#openStore = openStore;
    this.#data = this.#onDisk = data;
  }

  get data(): RegistryData {
    return this.#data;
  }

  session(id: string): SessionRecord | undefined {
    this.#byId ??= new Map(this.#data.sessions.map((session) => [session.id, session]));
    return this.#byId.get(id);
  }

  /** Changes memory at once. Await `saved` before telling anyone that it is done. */
  change(changes: Partial<RegistryData>): void {
    this.#replace({ ...this.#data, ...changes });
    if (this.#write) return;
    this.#write = this.#save();
    this.#write.catch(() => {});
  }

  changeSession(id: string, changes: Partial<SessionRecord>): void {
    this.change({
      sessions: this.#data.sessions.map((session) =>
        session.id === id ? withChanges(session, changes) : session,
      ),
    });
  }

  /** Resolves when the changes so far are on disk. If they cannot be written, it rejects and they are undone. */
  async saved(): Promise<void> {
    await this.#write;
  }

  #replace(data: RegistryData): void {
    if (data.sessions !== this.#data.sessions) this.#byId = undefined;
    this.#data = data;
    this.changed.emit();
  }

  async #save(): Promise<void> {
    try {
      await new Promise(setImmediate);
      this.#stores ??= await Promise.all(
        [this.#path, lastGoodPath(this.#path)].map((path) =>
          this.#openStore({ cwd: dirname(path), name: basename(path, '.json') }),
        ),
      );
      for (const store of this.#stores) {
        store.store = this.#data;
        this.#onDisk = this.#data;
      }
    } catch (error) {
      // With the main file written, a stale copy is no reason to report the change as failed.
      if (this.#onDisk === this.#data) return;
      this.#replace(this.#onDisk);
      const cause = `Could not save ${this.#path} (${messageOf(error)})`;
      throw new MusterError(
        'STORAGE_FAILED',
        `${cause}, so nothing changed. Check its disk space and permissions.`,
      );
    } finally {
      this.#write = undefined;
    }
  }
}
