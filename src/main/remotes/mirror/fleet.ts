import { isDeepStrictEqual } from 'node:util';
import { hostOf } from '../../../shared/host.ts';
import type { Message } from '../../../shared/message.ts';
import type { Remote } from '../../../shared/remote.ts';
import type { Session } from '../../../shared/session.ts';
import type { Push, Workspace } from '../../../shared/workspace.ts';
import { Listeners } from '../../system/listeners.ts';
import { Link } from '../link.ts';
import { FollowedHost } from './followed-host.ts';
import { LastLines } from './last-lines.ts';
import type { MirrorChange } from './mirror.ts';
import { undelivered } from './outbox.ts';
import { HostStore } from './store.ts';

export interface FleetOptions {
  database: string;
  environment(): Promise<NodeJS.ProcessEnv>;
  onDamaged(keptAs: string): void;
  /** A queued message will never be delivered, and its sender is long gone. */
  onBounced(host: string, message: Message, text: string): void;
}

/** The hosts of a home. Each is linked to from when it is first needed. */
export class Fleet {
  readonly changed = new Listeners<[MirrorChange]>();
  readonly pushed = new Listeners<[Push]>();
  readonly lastLines = new LastLines();
  readonly #options: FleetOptions;
  readonly #store: HostStore;
  readonly #followed = new Map<string, FollowedHost>();
  #remotes: Remote[] = [];

  constructor(options: FleetOptions) {
    this.#options = options;
    this.#store = new HostStore(options.database, options.onDamaged);
  }

  /** With `linksAll`, as for the window, every host is followed; otherwise those that messages wait for. */
  configure(remotes: Remote[], linksAll: boolean): void {
    if (isDeepStrictEqual(remotes, this.#remotes)) return;
    this.#remotes = remotes;
    for (const [name, host] of this.#followed) {
      if (remotes.some((remote) => isDeepStrictEqual(remote, host.line.link.remote))) continue;
      this.#followed.delete(name);
      host.close();
    }
    this.#forgetOthers();
    for (const { name } of remotes)
      if (linksAll || undelivered(this.#store, name).length > 0) this.host(name);
    this.changed.emit({ isStructural: true, sessionIds: this.sessions().map(({ id }) => id) });
  }

  host(name: string): FollowedHost {
    const known = this.#followed.get(name);
    if (known) return known;
    const remote = this.#remotes.find((candidate) => candidate.name === name)!;
    const host = new FollowedHost(new Link(remote, this.#options.environment), this.#store);
    this.#followed.set(name, host);
    host.mirror.changed.add((change) => this.changed.emit(change));
    host.mirror.pushed.add((push) => this.pushed.emit(push));
    host.reminded.add(() => this.pushed.emit({ type: 'reminder' }));
    host.outbox.changed.add((id) => id && this.changed.emit({ sessionIds: [id] }));
    host.outbox.bounced.add((message, text) => this.#options.onBounced(name, message, text));
    return host;
  }

  /** The host that a name belongs to. */
  owner(name: unknown): FollowedHost | undefined {
    const host = hostOf(
      name,
      this.#remotes.map((remote) => remote.name),
    );
    return host === undefined ? undefined : this.host(host);
  }

  followed(): FollowedHost[] {
    return this.#remotes.flatMap(({ name }) => this.#followed.get(name) ?? []);
  }

  sessions(): Session[] {
    return this.followed().flatMap((host) => host.mirror.sessions().flatMap(({ id }) => host.view(id) ?? []));
  }

  lists(): Required<Pick<Workspace, 'groups' | 'escalations' | 'hosts'>> {
    const mirrors = this.followed().map(({ mirror }) => mirror);
    return {
      groups: mirrors.flatMap((mirror) => mirror.groups()),
      escalations: mirrors.flatMap(({ escalations }) => escalations),
      hosts: mirrors.map((mirror) => mirror.host()),
    };
  }

  hasWork(): boolean {
    return this.followed().some(({ outbox }) => outbox.waiting().length > 0);
  }

  close(): void {
    for (const host of this.#followed.values()) host.close();
    this.#followed.clear();
    this.#remotes = [];
    this.#store.close();
  }

  /** A name may come to mean another machine, which must not get what was kept for the first. */
  #forgetOthers(): void {
    const store = this.#store;
    const places = new Map(this.#remotes.map(({ name, host, profile = '' }) => [name, `${host} ${profile}`]));
    for (const [name, place] of store.read<string>('', 'remote')) {
      if (places.get(name) === place) continue;
      const error = { code: 'DELIVERY_FAILED', message: `The host ${name} was removed or changed.` } as const;
      for (const { message, input } of undelivered(store, name))
        this.#options.onBounced(name, { ...message, error }, input.text);
      store.forget(name);
      store.drop('', 'remote', name);
    }
    for (const [name, place] of places) store.put('', 'remote', name, place);
  }
}
