import { storageFault } from '../../client/storage-fault.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { shell } from '../agents/shell/shell.ts';
import { findTool } from '../agents/tools.ts';
import type { NewMessage } from '../messaging/message-store.ts';
import type { Launch, SessionRecord } from '../registry/records.ts';
import { UnsavedError } from '../registry/registry.ts';
import type { Environment } from '../system/environment.ts';
import { Listeners } from '../system/listeners.ts';
import { Serial } from '../system/serial.ts';
import type { TerminalExit } from '../terminals/terminal-host.ts';
import { deleteGauges } from './gauge-file.ts';
import { runningTool } from './guest.ts';
import { keepOutput } from './kept-output.ts';
import { optionLayers, optionOf } from './launch-options.ts';
import { type LaunchPlan, planLaunch, sessionIdOf } from './launch-plan.ts';
import { Monitor } from './monitor.ts';
import type { Services } from './services.ts';
import { now } from './statuses.ts';
import { stopProcesses } from './stop-processes.ts';

/** If the engine is still alive this long after a session ended, the machine was not going down. */
const CUT_OFF_MS = 15_000;

export interface StartOptions {
  requestId?: string;
  callerEnv?: Environment;
  /** A first task, which is queued unless the start is refused. */
  task?: NewMessage;
  /** Changes to the record that take effect with this start, and not if it is refused. */
  changes?: Partial<SessionRecord>;
}

/** Starts and ends sessions' programs. Call its methods inside `exclusively`, so that one session never has two. */
export class Lifecycle {
  /** A monitor has begun to follow its program. */
  readonly followed = new Listeners<[Monitor]>();
  readonly #services: Services;
  readonly #serial = new Serial();
  readonly #monitors = new Map<string, Monitor>();
  /** So that a restart from the window keeps what the first start's command had exported. */
  readonly #callerEnvs = new Map<string, Environment>();
  #isClosed = false;

  constructor(services: Services) {
    this.#services = services;
    services.hosts.exited.add((terminalId, exit) => {
      const sessionId = sessionIdOf(terminalId);
      this.#serial
        .run(sessionId, async () => {
          // A session that was stopped, and perhaps removed, has had its end recorded.
          const session = services.registry.session(sessionId);
          if (session?.launch?.terminalId === terminalId && !this.#isClosed)
            await this.recordExit(session, exit, true);
        })
        .catch((err) => services.log.error({ err }, 'could not follow a session'));
    });
  }

  /** Runs a job on the session's current record, after the jobs before it. */
  exclusively<Result>(
    sessionId: string,
    job: (session: SessionRecord) => Result | Promise<Result>,
  ): Promise<Result> {
    return this.#serial.run(sessionId, () => {
      const session = this.#services.registry.session(sessionId);
      if (!session) throw new MusterError('NOT_FOUND', 'The session has just been removed.');
      return job(session);
    });
  }

  monitor(sessionId: string): Monitor | undefined {
    return this.#monitors.get(sessionId);
  }

  monitors(): Monitor[] {
    return [...this.#monitors.values()];
  }

  plan(session: SessionRecord, { changes, callerEnv, task }: StartOptions): Promise<LaunchPlan> {
    const { messages } = this.#services;
    const [first] = messages.openFor(session.id);
    const waiting = first?.kind === 'task' && first.state === 'queued' ? messages.text(first.id) : undefined;
    const env = callerEnv ?? this.#callerEnvs.get(session.id);
    return planLaunch(this.#services, { ...session, ...changes }, env, first ? waiting : task?.text);
  }

  callerEnvOf(sessionId: string): Environment | undefined {
    return this.#callerEnvs.get(sessionId);
  }

  remember(sessionId: string, callerEnv: Environment | undefined): void {
    if (callerEnv) this.#callerEnvs.set(sessionId, callerEnv);
  }

  async start(session: SessionRecord, options: StartOptions, planned?: LaunchPlan): Promise<void> {
    const { registry, statuses, messages, log } = this.#services;
    const { spec, launch, conversation, passesTask, keptAccount } =
      planned ?? (await this.plan(session, options));
    this.remember(session.id, options.callerEnv);
    // Stored first: a program that runs is then always one that the registry knows.
    registry.changeSession(session.id, {
      ...options.changes,
      ...(keptAccount && { account: keptAccount }),
      launch: { ...launch, requestId: options.requestId },
      conversation,
      hasStarted: true,
      archivedAt: undefined,
      queued: undefined,
      cutOff: undefined,
    });
    await registry.saved();
    statuses.apply(session.id, now('engine', { kind: 'launched', terminalId: spec.id }));
    try {
      const [task] = messages.openFor(session.id);
      if (task && passesTask) {
        messages.update(task.id, {
          state: 'submitting',
          submission: { terminalId: spec.id, at: Date.now(), isArgument: true },
        });
      }
      deleteGauges(this.#services, session.id);
      const monitor = await this.attach(session, launch);
      this.follow(session, (await monitor.host.spawn(spec)).pid);
      log.info({ session: session.id, tool: session.tool, host: launch.host }, 'started');
    } catch (error) {
      await this.failStart(session.id, error);
      throw new MusterError('INVALID_OPERATION', `Could not start "${session.title}": ${messageOf(error)}`, {
        cause: error,
      });
    }
  }

  /** For a start that nobody waits for, whose failure shows on the session. False if it is to be tried again once Muster can save. */
  async startUnattended(session: SessionRecord, options: StartOptions): Promise<boolean> {
    try {
      await this.start(session, options);
    } catch (error) {
      if (error instanceof UnsavedError || storageFault(this.#services.paths.root, error)) return false;
      await this.failStart(session.id, error);
    }
    return true;
  }

  async failStart(sessionId: string, error: unknown): Promise<void> {
    await this.detach(sessionId);
    this.#services.statuses.apply(
      sessionId,
      now('engine', { kind: 'start-failed', message: messageOf(error) }),
    );
    this.#services.registry.noteSession(sessionId, {
      launch: undefined,
      cutOff: undefined,
      queued: undefined,
      hasStarted: true,
    });
  }

  /** Sets up the monitor of a launch. From then on its hooks are taken. */
  async attach(session: SessionRecord, launch: Launch): Promise<Monitor> {
    const adapter = findTool(this.#services.config.current, launch.guest?.tool ?? session.tool) ?? shell;
    const monitor = new Monitor(this.#services, launch, adapter, await this.#services.hosts.get(launch.host));
    this.#monitors.set(session.id, monitor);
    return monitor;
  }

  follow(session: SessionRecord, pid: number): void {
    const monitor = this.#monitors.get(session.id);
    const layers = optionLayers(this.#services, { ...session, tool: runningTool(session) });
    monitor?.follow(pid, optionOf(layers, 'status_enabled') !== false);
    if (monitor) this.followed.emit(monitor);
    if (monitor?.adapter.readScreen || monitor?.adapter.readProgramStatus) return;
    this.#services.statuses.apply(session.id, now('process', { kind: 'ready' }));
  }

  async stop(session: SessionRecord): Promise<void> {
    const { registry, hosts } = this.#services;
    const { launch } = session;
    if (!launch) {
      if (session.hasStarted) await stopProcesses(session.id, undefined);
      return this.#finish(session, undefined);
    }
    const terminal = (await (await hosts.get(launch.host)).list()).find(({ id }) => id === launch.terminalId);
    registry.noteSession(session.id, { launch: { ...launch, isStopping: true } });
    // Kept before the program ends, as a full-screen one takes its screen with it.
    if (terminal) await this.#keepOutput(session.id, launch);
    await this.detach(session.id);
    await stopProcesses(session.id, terminal?.exit ? undefined : terminal?.pid);
    await this.#finish(session, undefined);
  }

  /** `isWitnessed` is false for an exit that happened while no engine ran. */
  async recordExit(session: SessionRecord, exit: TerminalExit, isWitnessed: boolean): Promise<void> {
    await this.detach(session.id);
    const lastLine =
      session.launch && !exit.lost ? await this.#keepOutput(session.id, session.launch) : undefined;
    const cutOff = isWitnessed && exit.code !== 0 ? { at: Date.now(), lost: !!exit.lost } : undefined;
    await this.#finish(session, { exit, lastLine, cutOff });
    if (!cutOff) return;
    const { registry } = this.#services;
    setTimeout(() => {
      if (this.#isClosed || registry.session(session.id)?.cutOff !== cutOff) return;
      registry.noteSession(session.id, { cutOff: undefined });
    }, CUT_OFF_MS).unref();
  }

  forget(sessionId: string): void {
    this.#callerEnvs.delete(sessionId);
  }

  /** Lets go of all sessions, which run on. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#serial.drained();
    await Promise.all([...this.#monitors.keys()].map((sessionId) => this.detach(sessionId)));
  }

  async #finish(
    { id, launch, cutOff, queued }: SessionRecord,
    end: { exit: TerminalExit; lastLine?: string; cutOff: SessionRecord['cutOff'] } | undefined,
  ): Promise<void> {
    const { statuses, registry, hosts, log } = this.#services;
    statuses.apply(
      id,
      now(end ? 'process' : 'user', {
        kind: 'exited',
        exit: end?.exit,
        lastLine: end?.lastLine,
        restarting: registry.session(id)?.restartDue?.hasBegun,
      }),
    );
    if (launch || cutOff || queued)
      registry.noteSession(id, { launch: undefined, queued: undefined, cutOff: end?.cutOff });
    if (!launch) return;
    log.info({ session: id, exit: end?.exit }, 'ended');
    // A terminal that is left over is swept up by the next engine.
    await (
      await hosts.get(launch.host)
    )
      .dispose(launch.terminalId)
      .catch((err) => log.warn({ err }, 'could not dispose'));
  }

  async detach(sessionId: string): Promise<void> {
    await this.#monitors.get(sessionId)?.close();
    this.#monitors.delete(sessionId);
  }

  async #keepOutput(sessionId: string, launch: Launch): Promise<string | undefined> {
    try {
      const host = await this.#services.hosts.get(launch.host);
      return await keepOutput(
        this.#services,
        sessionId,
        await host.text(launch.terminalId, { colors: true }),
      );
    } catch (err) {
      this.#services.log.warn({ err, session: sessionId }, 'could not keep the last output');
      return undefined;
    }
  }
}
