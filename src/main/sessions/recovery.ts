import { existsSync } from 'node:fs';
import { homedir, uptime } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { DEFAULT_GROUP } from '../../shared/group.ts';
import { shell } from '../agents/shell/shell.ts';
import type { Launch, SessionRecord } from '../registry/records.ts';
import type { TerminalInfo } from '../terminals/terminal-host.ts';
import type { HostKind } from './hosts.ts';
import { sessionIdOf } from './launch-plan.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';
import { now } from './statuses.ts';

/** Agents are heavy at start-up, and several that refresh one sign-in at once can spoil it. */
const RESTORE_GAP_MS = 2000;
const RETRY_MS = 3000;
/** Every request waits for the first recovery, so a host that has stalled is left to the retries. */
const HOST_DEADLINE_MS = 5000;

async function tooSlow(): Promise<never> {
  await delay(HOST_DEADLINE_MS, undefined, { ref: false });
  throw new Error('it does not answer');
}

/** Running an arbitrary command line a second time, unasked, could do harm. */
const isRestorable = (session: SessionRecord): boolean => session.tool !== shell.name || !session.command;

/** Brings a new engine in line with what the hosts hold. A takeover, a crash and a reboot all take this path. */
export class Recovery {
  readonly #services: Services;
  readonly #lifecycle: Lifecycle;
  readonly #closed = new AbortController();
  readonly #unreached = new Set<HostKind>(['tmux', 'pty']);
  #restores: Promise<unknown> = Promise.resolve();

  constructor(services: Services, lifecycle: Lifecycle) {
    this.#services = services;
    this.#lifecycle = lifecycle;
  }

  /** Resolves when every session that could be reached shows its true state. */
  async run(): Promise<void> {
    const { registry, spool } = this.#services;
    const steps = (await Promise.all([...this.#unreached].map((kind) => this.#reattach(kind)))).flat();
    const replayed: Promise<void>[] = [];
    let isReplaying = true;
    spool.start(async (hook) => {
      const sessionId = sessionIdOf(hook.terminalId);
      const monitor = this.#lifecycle.monitor(sessionId);
      if (monitor?.launch.terminalId === hook.terminalId) {
        const applied = monitor.takeHook(hook);
        if (isReplaying) replayed.push(applied);
        return applied;
      }
      const launch = registry.session(sessionId)?.launch;
      if (launch && this.#unreached.has(launch.host)) throw new Error('its host has not answered yet');
    });
    isReplaying = false;
    await Promise.allSettled(replayed);
    await Promise.all(steps.map((step) => step()));
    this.#restoreCutOff();
  }

  close(): void {
    this.#closed.abort();
  }

  /** Attaches a monitor to each session of one host, and returns what is to be done once their hooks are replayed. */
  async #reattach(kind: HostKind): Promise<(() => Promise<void>)[]> {
    const { registry, hosts, paths, problems, statuses, log } = this.#services;
    const onThisHost = (): SessionRecord[] =>
      registry.data.sessions.filter(({ launch }) => launch?.host === kind);
    let terminals: TerminalInfo[];
    try {
      const isUnused = kind === 'tmux' && !existsSync(paths.tmuxSocket) && onThisHost().length === 0;
      terminals = isUnused
        ? []
        : await Promise.race([hosts.get(kind).then((host) => host.list()), tooSlow()]);
    } catch (error) {
      if (onThisHost().length === 0) return [];
      problems.report({
        source: 'terminals',
        message: `Sessions on ${kind} show their last known state: ${messageOf(error)}`,
      });
      void this.#retry(kind);
      return [];
    }
    this.#unreached.delete(kind);

    const byId = new Map(terminals.map((terminal) => [terminal.id, terminal]));
    for (const terminal of terminals) await this.#claim(kind, terminal);
    const sessions = onThisHost().filter(({ id }) => !this.#lifecycle.monitor(id));
    return Promise.all(
      sessions.map(async (session) => {
        const launch = session.launch as Launch;
        const isKnown = statuses.get(session.id)?.terminalId === launch.terminalId;
        statuses.apply(
          session.id,
          now(
            'engine',
            isKnown ? { kind: 'reattached' } : { kind: 'launched', terminalId: launch.terminalId },
          ),
        );
        await this.#lifecycle.attach(session, launch);
        return () =>
          this.#lifecycle
            .exclusively(session.id, (current) => this.#settle(current, byId.get(launch.terminalId)))
            .catch((err) => log.error({ err, session: session.id }, 'could not recover a session'));
      }),
    );
  }

  async #retry(kind: HostKind): Promise<void> {
    if (!(await this.#wait(RETRY_MS))) return;
    const steps = await this.#reattach(kind);
    if (this.#unreached.has(kind)) return;
    this.#services.problems.clear('terminals');
    this.#services.spool.retry();
    await Promise.all(steps.map((step) => step()));
    this.#restoreCutOff();
  }

  /** A running program that the registry does not know of, as after its loss, gets a row and is not killed. */
  async #claim(host: HostKind, terminal: TerminalInfo): Promise<void> {
    const { registry, hosts } = this.#services;
    const id = sessionIdOf(terminal.id);
    const known = registry.session(id);
    if (known?.launch?.terminalId === terminal.id) return;
    if (terminal.exit) return (await hosts.get(host)).dispose(terminal.id).catch(() => {});
    const launch = { terminalId: terminal.id, host };
    if (known?.launch) return;
    if (known) return registry.noteSession(id, { launch, hasStarted: true });
    const recovered = {
      id,
      title: `recovered ${id.slice(0, 8)}`,
      path: homedir(),
      group: DEFAULT_GROUP,
      tool: shell.name,
    };
    registry.change({
      sessions: [
        ...registry.data.sessions,
        { ...recovered, createdAt: Date.now(), hasStarted: true, launch },
      ],
    });
  }

  async #settle(session: SessionRecord, terminal: TerminalInfo | undefined): Promise<void> {
    if (!session.launch) return;
    if (session.launch.isStopping) return this.#lifecycle.stop(session);
    if (terminal && !terminal.exit) return this.#lifecycle.follow(session, terminal.pid);
    const hadEnded = this.#services.statuses.get(session.id)?.phase === 'ended';
    if (terminal || hadEnded || !isRestorable(session)) {
      return this.#lifecycle.recordExit(session, terminal?.exit ?? { lost: true }, false);
    }
    await this.#lifecycle.detach(session.id);
    this.#services.registry.noteSession(session.id, {
      launch: undefined,
      cutOff: { at: Date.now(), lost: true },
    });
  }

  /** Starts again, one after another, the sessions that went down with the machine or with their host. */
  #restoreCutOff(): void {
    const { statuses, registry } = this.#services;
    const bootedAt = Date.now() - uptime() * 1000;
    for (const session of registry.data.sessions) {
      const { id, tool, cutOff } = session;
      if (!cutOff) continue;
      if (!(cutOff.lost || cutOff.at < bootedAt) || !isRestorable(session)) {
        registry.noteSession(id, { cutOff: undefined });
        continue;
      }
      statuses.apply(id, now('engine', { kind: 'launched' }));
      const restore = (): Promise<void> => this.#restore(id).catch(() => {});
      if (tool === shell.name) void restore();
      else this.#restores = this.#restores.then(restore).then(() => this.#wait(RESTORE_GAP_MS));
    }
  }

  async #restore(sessionId: string): Promise<void> {
    const isSettled = (session: SessionRecord): boolean | Promise<boolean> =>
      // The user may have started or stopped it meanwhile.
      !session.cutOff ||
      !!session.launch ||
      this.#closed.signal.aborted ||
      this.#lifecycle.startUnattended(session, {});
    while (!(await this.#lifecycle.exclusively(sessionId, isSettled))) await this.#wait(RETRY_MS);
  }

  /** Resolves to false if the engine closed meanwhile. */
  #wait(ms: number): Promise<boolean> {
    return delay(ms, true, { signal: this.#closed.signal }).catch(() => false);
  }
}
