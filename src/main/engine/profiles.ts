import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type HomePaths, profilePaths } from '../../client/home.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { DEFAULT_PROFILE, type Profile, PROFILE_NAME } from '../../shared/profile.ts';
import { needsUser } from '../../shared/session.ts';
import { isLive } from '../registry/records.ts';
import { ensurePrivateFolder, installFile, readTextFile } from '../system/files.ts';
import { Listeners } from '../system/listeners.ts';
import type { RunningProfile } from './run-profile.ts';

/** The profiles of a home, all running. A profile exists when its folder does. */
export class Profiles {
  /** `list` has another answer. */
  readonly changed = new Listeners();
  /** A profile is about to be deleted. */
  readonly deleting = new Listeners<[RunningProfile]>();
  readonly #home: HomePaths;
  readonly #run: (name: string) => RunningProfile;
  readonly #running = new Map<string, RunningProfile>();
  readonly #broken = new Map<string, string>();
  #default = DEFAULT_PROFILE;
  #told: Profile[] = [];
  #willTell = false;

  constructor(home: HomePaths, run: (name: string) => RunningProfile) {
    this.#home = home;
    this.#run = run;
  }

  /** A profile that cannot be opened does not keep the others from running. */
  openAll(): void {
    this.#open(DEFAULT_PROFILE);
    ensurePrivateFolder(this.#home.profiles);
    for (const entry of readdirSync(this.#home.profiles, { withFileTypes: true })) {
      if (entry.isFile() || !PROFILE_NAME.test(entry.name) || entry.name === DEFAULT_PROFILE) continue;
      try {
        this.#open(entry.name);
      } catch (error) {
        this.#broken.set(entry.name, messageOf(error));
      }
    }
    const stored = readTextFile(this.#home.defaultProfile)?.trim();
    if (stored && this.#names().includes(stored)) this.#default = stored;
  }

  all(): RunningProfile[] {
    return [...this.#running.values()];
  }

  async recovered(): Promise<void> {
    await Promise.all(this.all().map((profile) => profile.recovered));
  }

  find(name = this.#default): RunningProfile | undefined {
    return this.#running.get(name);
  }

  get(name = this.#default): RunningProfile {
    const profile = this.find(name);
    if (profile) return profile;
    const cause = this.#broken.get(name);
    if (cause) throw new MusterError('STORAGE_FAILED', `The profile "${name}" cannot be opened: ${cause}`);
    throw new MusterError(
      'NOT_FOUND',
      `There is no profile "${name}". Choose one of ${this.#names().join(', ')} with -p, or make it with "muster profile create".`,
    );
  }

  list(): Profile[] {
    return this.#names().map((name) => {
      const parts = this.find(name)?.parts;
      const sessions = parts?.registry.data.sessions.filter(({ archivedAt }) => !archivedAt) ?? [];
      const inState = (state: string): number =>
        sessions.filter(
          (session) => parts?.statuses.get(session.id)?.state === state && needsUser(parts.inbox.of(session)),
        ).length;
      return {
        name,
        isDefault: name === this.#default,
        sessions: sessions.length,
        live: sessions.filter(isLive).length,
        blocked:
          inState('blocked') +
          (parts?.inbox.escalationItems().filter((item) => needsUser({ item })).length ?? 0),
        finished: inState('finished'),
        error: this.#broken.get(name),
      };
    });
  }

  create(name: string): void {
    // On macOS, names that differ in case alone would share a folder.
    const taken = this.#names().find((other) => other.toLowerCase() === name.toLowerCase());
    if (taken) throw new MusterError('ALREADY_EXISTS', `The profile "${taken}" already exists.`);
    this.#open(name);
  }

  setDefault(name: string): void {
    this.get(name);
    installFile(this.#home.defaultProfile, `${name}\n`);
    this.#default = name;
    this.#tellSoon();
  }

  /** Resolves to the folder where what it stored is kept. */
  async delete(name: string): Promise<string> {
    const refusal = (cause: string): MusterError =>
      new MusterError('INVALID_OPERATION', `The profile "${name}" ${cause}.`);
    if (name === DEFAULT_PROFILE) throw refusal('cannot be deleted');
    if (name === this.#default) throw refusal('is the default. Choose another with "muster profile default"');
    const profile = this.get(name);
    const stillLive = refusal(
      `has live sessions or automations. Stop them first: "muster -p ${name} list" and "automation list" show them`,
    );
    await profile.recovered;
    if (profile.hasWork()) throw stillLive;
    this.deleting.emit(profile);
    await profile.close();
    if (this.find(name) !== profile) throw refusal('has just been deleted');
    const keptAs = join(this.#home.deletedProfiles, `${name}-${new Date().toISOString().replace(/\D/g, '')}`);
    try {
      // A request that was under way may have started one.
      if (profile.hasWork()) throw stillLive;
      mkdirSync(this.#home.deletedProfiles, { recursive: true, mode: 0o700 });
      rmSync(profilePaths(this.#home, name).sockets, { recursive: true, force: true });
      renameSync(join(this.#home.profiles, name), keptAs);
    } catch (error) {
      this.#open(name);
      throw error;
    }
    this.#running.delete(name);
    this.#tellSoon();
    return keptAs;
  }

  #names(): string[] {
    const others = [...this.#running.keys(), ...this.#broken.keys()].filter(
      (name) => name !== DEFAULT_PROFILE,
    );
    return [DEFAULT_PROFILE, ...others.sort()];
  }

  #open(name: string): void {
    const profile = this.#run(name);
    this.#running.set(name, profile);
    for (const source of [profile.parts.registry, profile.parts.statuses, profile.parts.inbox])
      source.changed.add(() => this.#tellSoon());
    profile.parts.inbox.escalationsChanged.add(() => this.#tellSoon());
    this.#tellSoon();
  }

  #tellSoon(): void {
    if (this.#willTell) return;
    this.#willTell = true;
    setImmediate(() => {
      this.#willTell = false;
      const before = this.#told;
      this.#told = this.list();
      if (!isDeepStrictEqual(before, this.#told)) this.changed.emit();
    });
  }
}
