import type { Automation, AutomationRef } from '../../../shared/automation.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import { draftId, type Improvement } from '../../../shared/improve.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { Serial } from '../../system/serial.ts';
import type { Automations } from '../automations.ts';
import { type DraftJob, type Job, type Manifest, writeManifest } from './manifest.ts';
import { writePages } from './pages.ts';
import { draftView, improvementOf } from './views.ts';

export const KEY_PREFIX = 'improve/';

/** The analysis, or a draft, as one of the automations. */
export interface Task {
  ref: AutomationRef;
  job: Job;
  draft?: DraftJob;
}

/** One conductor's manifest, and the jobs in it that are under way. */
export class Study {
  readonly automations: Automations;
  readonly manifest: Manifest;
  readonly folder: string;
  /** Removes the sessions that no job waits for. */
  readonly dismissSessions: () => Promise<void>;
  readonly #sessionId: string;
  readonly #running = new Map<Job, AbortController>();
  readonly #turns = new Serial();

  constructor(
    automations: Automations,
    own: { sessionId: string; folder: string; manifest: Manifest; dismissSessions(): Promise<void> },
  ) {
    this.automations = automations;
    this.manifest = own.manifest;
    this.folder = own.folder;
    this.dismissSessions = own.dismissSessions;
    this.#sessionId = own.sessionId;
  }

  get conductor(): SessionRecord {
    const session = this.automations.parts.registry.session(this.#sessionId);
    if (session) return session;
    throw new MusterError('NOT_FOUND', 'The conductor has just been removed.');
  }

  /** Names the session of a job's present attempt. */
  keyOf({ id, attempt }: Job): string {
    return `${KEY_PREFIX}${id}/${attempt}`;
  }

  taskOf(draft?: DraftJob): Task {
    const { conductor, run } = this.manifest;
    const id = draft ? draftId(conductor, draft.finding) : conductor;
    return { ref: { kind: 'improvement', id }, job: draft ?? run, draft };
  }

  tasks(): Task[] {
    return [this.taskOf(), ...this.manifest.drafts.map((draft) => this.taskOf(draft))];
  }

  view(): Improvement {
    return improvementOf(this.manifest, this.folder, this.conductor.path);
  }

  list(): Automation[] {
    const { registry } = this.automations.parts;
    const view = this.view();
    const { agent = this.conductor.tool, model, paceMs } = this.manifest.settings;
    const Agent = [agent, model].filter(Boolean).join(', ');
    return this.tasks().map(({ ref, job, draft }): Automation => {
      const { state, summary } = draft ? draftView(draft) : view;
      const sessionId = registry.data.sessions.find(({ addedBy }) => addedBy === this.keyOf(job))?.id;
      const facts: Automation['facts'] = draft
        ? { Title: draft.title, Agent }
        : {
            Findings: view.findingsPath,
            Capabilities: view.capabilitiesPath,
            Agent,
            Pace: `${paceMs / 1000} s`,
          };
      const name = draft ? `Issue draft ${ref.id}` : `Analysis of ${ref.id}`;
      return { ...ref, name, state, summary, facts, sessionId };
    });
  }

  /** The page first: if a crash comes between the two, the step is taken again and writes the same page. */
  save(): void {
    try {
      writePages(this.view());
    } catch (error) {
      if (this.manifest.run.state !== 'stopped')
        this.#hold(this.taskOf(), `Could not write FINDINGS.md (${messageOf(error)}).`);
    }
    writeManifest(this.folder, this.manifest);
    this.automations.changed.emit();
  }

  /** Runs the jobs that are active, and ends the rest. */
  follow(): void {
    const active = this.tasks().filter(({ job }) => job.state === 'active');
    for (const [job, stopper] of this.#running) {
      if (active.some((task) => task.job === job)) continue;
      stopper.abort();
      this.#running.delete(job);
    }
    for (const task of active) if (!this.#running.has(task.job)) this.#launch(task);
  }

  /** Begins, pauses, resumes or stops a job. What its session was doing is given up. */
  setState({ job, ref }: Task, state: Job['state'], event: string): void {
    const { timeline, escalations } = this.automations;
    Object.assign(job, { state, attempt: job.attempt + 1, failures: 0, problem: undefined, notBefore: 0 });
    this.#running.get(job)?.abort();
    this.#running.delete(job);
    this.save();
    timeline.add(ref, event);
    escalations.closeAllOf(ref);
    this.follow();
  }

  close(): void {
    for (const stopper of this.#running.values()) stopper.abort();
  }

  #hold({ job }: Task, problem: string): void {
    Object.assign(job, { state: 'paused', problem });
    this.follow();
  }

  #launch(task: Task): void {
    const { closing, log } = this.automations.parts;
    const stopper = new AbortController();
    this.#running.set(task.job, stopper);
    void this.#turns.run(task.ref.id, async () => {
      try {
        await (await import('./drive.ts')).drive(this, task, AbortSignal.any([stopper.signal, closing]));
      } catch (err) {
        log.error({ err }, 'could not save an analysis');
        this.#hold(task, messageOf(err));
        this.automations.changed.emit();
      }
      if (this.#running.get(task.job) === stopper) this.#running.delete(task.job);
      await this.dismissSessions();
    });
  }
}
