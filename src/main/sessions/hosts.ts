import { delimiter } from 'node:path';
import which from 'which';
import type { HomePaths } from '../../client/home.ts';
import { unpackedRoot } from '../../client/install.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Launch } from '../registry/records.ts';
import { Listeners } from '../system/listeners.ts';
import type { Log } from '../system/log.ts';
import { createPtyHost } from '../terminals/pty/pty-host.ts';
import type { TerminalExit, TerminalHost } from '../terminals/terminal-host.ts';
import { createTmuxHost } from '../terminals/tmux/tmux-host.ts';
import { usableTmuxVersion } from '../terminals/tmux/version.ts';
import type { UserEnvironment } from './user-environment.ts';

export type HostKind = Launch['host'];

export interface Tmux {
  executable: string;
  version: string;
}

/** Both terminal hosts, each opened when first needed. A session stays with the one that it started on. */
export class Hosts {
  readonly exited = new Listeners<[terminalId: string, exit: TerminalExit]>();
  readonly #paths: HomePaths;
  readonly #environment: UserEnvironment;
  readonly #log: Log;
  readonly #open = new Map<HostKind, TerminalHost>();
  #tmux: Promise<Tmux | undefined> | undefined;

  constructor(paths: HomePaths, environment: UserEnvironment, log: Log) {
    this.#paths = paths;
    this.#environment = environment;
    this.#log = log;
  }

  async findTmux(): Promise<Tmux | undefined> {
    const tmux = await (this.#tmux ??= this.#searchTmux());
    if (!tmux) this.#tmux = undefined;
    return tmux;
  }

  async kindForNewSessions(config: Config): Promise<HostKind> {
    if (config.terminal.host !== 'auto') return config.terminal.host;
    return (await this.findTmux()) ? 'tmux' : 'pty';
  }

  async get(kind: HostKind): Promise<TerminalHost> {
    const tmux = kind === 'tmux' ? await this.findTmux() : undefined;
    if (kind === 'tmux' && !tmux) {
      throw new MusterError(
        'NOT_INSTALLED',
        'tmux 3.2 or later was not found. Install it, or set host = "pty" under [terminal] in config.toml.',
      );
    }
    return this.#open.get(kind) ?? this.#create(kind, tmux);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((host) => host.close()));
  }

  #create(kind: HostKind, tmux: Tmux | undefined): TerminalHost {
    const common = { runtimeFolder: this.#paths.runtime, warn: (message: string) => this.#log.warn(message) };
    const host = tmux
      ? createTmuxHost({ ...common, executable: tmux.executable, socket: this.#paths.tmuxSocket })
      : createPtyHost({ ...common, socketFolder: this.#paths.sockets, installRoot: unpackedRoot });
    host.onExit((id, exit) => this.exited.emit(id, exit));
    this.#open.set(kind, host);
    return host;
  }

  async #searchTmux(): Promise<Tmux | undefined> {
    const search = async (path: string | undefined): Promise<Tmux | undefined> => {
      const executable = path ? which.sync('tmux', { path, nothrow: true }) : null;
      const version = executable && (await usableTmuxVersion(executable));
      return executable && version ? { executable, version } : undefined;
    };
    // The login shell comes last, so that reopening the app need not wait for it.
    const homebrew = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
    const nearby = [process.env.PATH ?? '', ...homebrew].join(delimiter);
    return (await search(nearby)) ?? search((await this.#environment.get()).PATH);
  }
}
