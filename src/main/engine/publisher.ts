import { homedir } from 'node:os';
import type { Push, Settings, Workspace, WorkspacePatch } from '../../shared/workspace.ts';
import { worktreeAt } from '../../shared/worktree.ts';
import { DEFAULT_TOOL } from '../agents/tools.ts';
import { settingsOf } from '../config/schema.ts';
import type { RegistryData } from '../registry/records.ts';
import { Listeners } from '../system/listeners.ts';
import type { EngineParts } from './handlers/handler.ts';
import type { Profiles } from './profiles.ts';

/** Tells subscribers what changed, once for each turn of the event loop. */
export class Publisher {
  readonly pushed = new Listeners<[Push]>();
  readonly #parts: EngineParts;
  readonly #profiles: Profiles;
  readonly #changedSessions = new Set<string>();
  #published: RegistryData;
  #patch: WorkspacePatch = {};
  #haveEscalationsChanged = false;
  #flushing: NodeJS.Immediate | undefined;

  constructor(parts: EngineParts, profiles: Profiles) {
    const { registry, statuses, config, problems } = parts;
    this.#parts = parts;
    this.#profiles = profiles;
    this.#published = registry.data;
    profiles.changed.add(() => this.#schedule({ profiles: profiles.list() }));
    registry.changed.add(() => this.#schedule());
    config.changed.add(() => this.#schedule({ settings: this.#settings() }));
    problems.changed.add(() => this.#schedule({ problems: problems.list() }));
    const touch = (sessionId: string): void => {
      this.#changedSessions.add(sessionId);
      this.#schedule();
    };
    statuses.changed.add(touch);
    parts.marks.changed.add(touch);
    parts.inbox.changed.add(touch);
    parts.inbox.escalationsChanged.add(() => {
      this.#haveEscalationsChanged = true;
      this.#schedule();
    });
    parts.quiet.changed.add(() => this.#schedule({ doNotDisturb: parts.quiet.current }));
    parts.inbox.reminded.add(() => this.pushed.emit({ type: 'reminder' }));
    parts.startQueue.changed.add(touch);
    parts.messages.changed.add(({ sessionId }) => touch(sessionId));
    statuses.announced.add((event) => {
      // A subscriber that hears of an event already has the state that goes with it.
      this.flush();
      this.pushed.emit({ type: 'event', event });
    });
  }

  /** Sends a push after each burst of a source's events. */
  pushOn(source: Listeners, push: Push): void {
    let pending: NodeJS.Immediate | undefined;
    source.add(() => {
      clearImmediate(pending);
      pending = setImmediate(() => this.pushed.emit(push));
    });
  }

  workspace(): Workspace {
    const { registry, problems, view } = this.#parts;
    const { sessions, groups, layout } = registry.data;
    return {
      sessions: sessions.map(({ id }) => view(id)),
      groups,
      layout,
      settings: this.#settings(),
      problems: problems.list(),
      escalations: this.#parts.inbox.escalationItems(),
      doNotDisturb: this.#parts.quiet.current,
      profile: this.#parts.profile,
      profiles: this.#profiles.list(),
      userHome: homedir(),
      musterHome: this.#parts.paths.root,
    };
  }

  flush(): void {
    if (!this.#flushing) return;
    clearImmediate(this.#flushing);
    const patch = this.pushed.size > 0 ? { ...this.#patch, ...this.#differences() } : {};
    this.#flushing = undefined;
    this.#patch = {};
    this.#haveEscalationsChanged = false;
    this.#changedSessions.clear();
    this.#published = this.#parts.registry.data;
    if (Object.keys(patch).length > 0) this.pushed.emit({ type: 'patch', patch });
  }

  #settings(): Settings {
    return settingsOf(this.#parts.config.current, DEFAULT_TOOL);
  }

  #schedule(patch?: WorkspacePatch): void {
    Object.assign(this.#patch, patch);
    this.#flushing ??= setImmediate(() => this.flush());
  }

  #differences(): WorkspacePatch {
    const { registry, view } = this.#parts;
    const { sessions, groups } = registry.data;
    const before = this.#published;
    const patch: WorkspacePatch = groups === before.groups ? {} : { groups };
    if (this.#haveEscalationsChanged) patch.escalations = this.#parts.inbox.escalationItems();
    if (sessions !== before.sessions) {
      const unchanged = new Set(before.sessions);
      for (const session of sessions) if (!unchanged.has(session)) this.#changedSessions.add(session.id);
      const isSameOrder =
        sessions.length === before.sessions.length &&
        sessions.every(({ id }, index) => id === before.sessions[index]?.id);
      if (!isSameOrder) patch.order = sessions.map(({ id }) => id);
    }
    const { worktrees } = registry.data;
    if (worktrees !== before.worktrees) {
      for (const { id, path } of sessions)
        if (worktreeAt(worktrees, path) !== worktreeAt(before.worktrees, path)) this.#changedSessions.add(id);
    }
    const changed = [...this.#changedSessions].filter((id) => registry.session(id));
    return changed.length > 0 ? { ...patch, sessions: changed.map(view) } : patch;
  }
}
