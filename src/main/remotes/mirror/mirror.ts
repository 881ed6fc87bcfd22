import { z } from 'zod';
import { HostError } from '../../../client/ssh/faults.ts';
import { messageOf } from '../../../shared/errors.ts';
import { DEFAULT_GROUP, type Group, parentGroup } from '../../../shared/group.ts';
import { type Host, onHost } from '../../../shared/host.ts';
import type { InboxItem } from '../../../shared/inbox.ts';
import type { Session } from '../../../shared/session.ts';
import type { Push } from '../../../shared/workspace.ts';
import { Listeners } from '../../system/listeners.ts';
import type { Line } from './line.ts';
import type { HostStore } from './store.ts';
import { MAX_SESSIONS, type Views } from './views.ts';

const SAVE_MS = 2000;
const MAX_GENERATIONS = 50;

interface Copy {
  sessions: Session[];
  groups: Group[];
  escalations: InboxItem[];
  userHome?: string;
}

type Patch = Partial<Copy> & { order?: string[] };

export interface MirrorChange {
  sessionIds?: string[];
  /** Sessions were added, removed or moved, or something else than a session changed. */
  isStructural?: boolean;
}

function patchSchema(views: Views): z.ZodType<Patch> {
  const list = <Item>(item: z.ZodType<Item>): z.ZodType<Item[] | undefined> =>
    z.array(z.unknown()).max(MAX_SESSIONS).pipe(z.array(item)).optional();
  return z.object({
    sessions: list(views.session),
    order: list(views.id),
    groups: list(views.group),
    escalations: list(views.item),
    userHome: z.string().max(4096).optional(),
  });
}

function mutedWithItsHost({ item, muted = 'group', ...rest }: Session): Session {
  return { ...rest, muted, item: item && { ...item, isMuted: true } };
}

/** A copy of one host's workspace. It is kept on disk, so that its sessions and their panes outlast a start without the host. */
export class Mirror {
  readonly changed = new Listeners<[MirrorChange]>();
  readonly pushed = new Listeners<[Push]>();
  readonly #line: Line;
  readonly #store: HostStore;
  readonly #schema: z.ZodType<Patch>;
  readonly #folded: Map<string, true>;
  #sessions: Map<string, Session>;
  #rest: Omit<Copy, 'sessions'>;
  /** The patches that came while the whole was asked for. */
  #early: unknown[] | undefined;
  #isCurrent = false;
  #isMuted: boolean;
  #fault: string | undefined;
  #saving: NodeJS.Timeout | undefined;

  constructor(line: Line, store: HostStore) {
    this.#line = line;
    this.#store = store;
    this.#schema = patchSchema(line.views);
    this.#folded = store.read(line.host, 'folded');
    this.#isMuted = !!store.read(line.host, 'muted').get('');
    const kept = store.read<Copy>(line.host, 'workspace').get('');
    const { sessions, ...rest } = kept ?? { sessions: [], groups: [], escalations: [] };
    this.#sessions = new Map(sessions.map((session) => [session.id, session]));
    this.#rest = rest;
    line.link.subscribe((push) => this.#receive(push));
    line.link.onStatus(() => void this.#load());
  }

  get isCurrent(): boolean {
    return this.#isCurrent;
  }

  get escalations(): InboxItem[] {
    return this.#rest.escalations;
  }

  host(): Host {
    const name = this.#line.host;
    const { state, cause } = this.#line.link.status;
    const { userHome } = this.#rest;
    if (this.#fault) return { name, userHome, state: 'failed', cause: this.#fault };
    return { name, userHome, cause, state: state === 'connected' && !this.#isCurrent ? 'connecting' : state };
  }

  session(id: string): Session | undefined {
    const session = this.#sessions.get(id);
    return session && this.#isMuted ? mutedWithItsHost(session) : session;
  }

  sessions(): Session[] {
    const sessions = [...this.#sessions.values()];
    return this.#isMuted ? sessions.map(mutedWithItsHost) : sessions;
  }

  /** The host is a group too, with the others in it. */
  groups(): Group[] {
    const { host } = this.#line;
    const unnamed = onHost(host, `/${DEFAULT_GROUP}`);
    const { groups } = this.#rest;
    const isNeeded = groups.some(({ path }) => parentGroup(path) === unnamed);
    return [
      { path: onHost(host, ''), isMuted: this.#isMuted || undefined },
      ...groups.filter(({ path }) => path !== unnamed || isNeeded),
    ].map((group) => ({ ...group, collapsed: this.#folded.has(group.path) }));
  }

  /** Folding is this machine's own matter, and needs no link. */
  fold(path: string, collapsed: boolean): Group | undefined {
    if (collapsed) {
      this.#store.put(this.#line.host, 'folded', path, true);
      this.#folded.set(path, true);
    } else {
      this.#store.drop(this.#line.host, 'folded', path);
      this.#folded.delete(path);
    }
    this.changed.emit({ isStructural: true });
    return this.groups().find((group) => group.path === path);
  }

  /** So is muting the whole host: its other users are still told. */
  mute(isMuted: boolean): Group | undefined {
    this.#store.put(this.#line.host, 'muted', '', isMuted);
    this.#isMuted = isMuted;
    this.changed.emit({ isStructural: true, sessionIds: [...this.#sessions.keys()] });
    return this.groups()[0];
  }

  close(): void {
    this.#early = undefined;
    if (this.#saving) this.#save();
  }

  async #load(): Promise<void> {
    this.#isCurrent = false;
    this.#fault = undefined;
    const early: unknown[] = (this.#early = []);
    this.changed.emit({ isStructural: true });
    if (!this.#line.isUp) return;
    try {
      const whole = await this.#line.ask('workspace.get', {}, this.#schema);
      if (this.#early !== early) return;
      this.#early = undefined;
      this.#isCurrent = true;
      this.#apply({ ...whole, order: whole.sessions?.map(({ id }) => id) });
      for (const patch of early) this.#receive({ type: 'patch', patch });
    } catch (error) {
      if (this.#early === early && !(error instanceof HostError)) this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#early = undefined;
    this.#isCurrent = false;
    this.#fault = messageOf(error);
    this.changed.emit({ isStructural: true });
  }

  #receive(push: unknown): void {
    const { type, patch, sessionId } = (push ?? {}) as Record<string, unknown>;
    if (type === 'changes' || type === 'context') {
      const id = this.#line.views.id.safeParse(sessionId).data;
      if (id && this.#sessions.has(id)) this.pushed.emit({ type, sessionId: id });
    }
    if (type !== 'patch' || this.#fault) return;
    try {
      if (!this.#early) this.#apply(this.#line.read(this.#schema, patch));
      else if (this.#early.push(patch) > MAX_SESSIONS) throw new Error(`${this.#line.host} does not answer.`);
    } catch (error) {
      this.#fail(error);
    }
  }

  #apply({ sessions = [], order, ...rest }: Patch): void {
    const known = this.#sessions;
    // A new session always comes with an order, so the copy cannot outgrow that.
    for (const session of sessions) if (order || known.has(session.id)) known.set(session.id, session);
    if (order) this.#sessions = new Map(order.flatMap((id) => (known.has(id) ? [[id, known.get(id)!]] : [])));
    for (const session of sessions) if (this.#isTooDeep(session)) session.parentId = undefined;
    Object.assign(this.#rest, rest);
    const isStructural = !!order || Object.keys(rest).length > 0;
    if (order) this.#save();
    else this.#saving ??= setTimeout(() => this.#save(), SAVE_MS).unref();
    this.changed.emit({ sessionIds: sessions.map(({ id }) => id), isStructural });
  }

  /** True of a circle of parents, which the sidebar could not draw. */
  #isTooDeep(session: Session): boolean {
    let ancestor: Session | undefined = session;
    for (let depth = 0; ancestor && depth < MAX_GENERATIONS; depth++)
      ancestor = this.#sessions.get(ancestor.parentId ?? '');
    return !!ancestor;
  }

  #save(): void {
    clearTimeout(this.#saving);
    this.#saving = undefined;
    try {
      this.#store.put(this.#line.host, 'workspace', '', {
        ...this.#rest,
        sessions: [...this.#sessions.values()],
      });
    } catch {
      // It is only a copy, and the next change tries again.
    }
  }
}
