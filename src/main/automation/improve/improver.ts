import { join } from 'node:path';
import type { Automation } from '../../../shared/automation.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import { type Draft, IMPROVE_DEFAULTS, type Improvement, splitId } from '../../../shared/improve.ts';
import { AGENTS } from '../../agents/tools.ts';
import { Serial } from '../../system/serial.ts';
import type { Automations, Runner } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { issueOf, issueOfText } from './issue.ts';
import { type DraftJob, type Job, type Manifest, newJob, readManifest } from './manifest.ts';
import { KEY_PREFIX, Study } from './study.ts';
import { draftView } from './views.ts';

function requireAnalyst(name: string | undefined): void {
  const names = AGENTS.flatMap((agent) => (agent.textOnly ? agent.name : []));
  if (names.includes(name ?? '')) return;
  const cause = `Muster cannot run "${name}" without tools, as an analyst must be.`;
  throw new AdvisedError('INVALID_INPUT', cause, {
    command: `Pass --agent with one of: ${names.join(', ')}.`,
    window: 'Choose another agent.',
  });
}

/** Analyses conductors' transcripts, and drafts issues from what is found. */
export class Improver implements Runner {
  readonly #automations: Automations;
  readonly #conductors: Conductors;
  /** By the conductor's session. Undefined for one that has never been analysed. */
  readonly #studies = new Map<string, Study | undefined>();
  readonly #sweeps = new Serial();

  constructor(automations: Automations, conductors: Conductors) {
    this.#automations = automations;
    this.#conductors = conductors;
    automations.runners.set('improvement', this);
  }

  start(): void {
    const { registry } = this.#automations.parts;
    registry.changed.add(() => {
      for (const [sessionId, study] of this.#studies) {
        if (registry.session(sessionId)) continue;
        study?.close();
        this.#studies.delete(sessionId);
      }
    });
    this.#all();
    void this.#dismissSessions();
  }

  list(): Automation[] {
    return this.#all().flatMap((study) => study.list());
  }

  pause(id: string): void {
    this.#change(id, ['active'], 'paused', 'paused');
  }

  resume(id: string): void {
    this.#change(id, ['paused', 'stopped'], 'active', 'resumed');
  }

  stop(id: string): void {
    this.#change(id, ['active', 'paused'], 'stopped', 'stopped');
  }

  find(name: string): Study | undefined {
    return this.#studyOf(this.#conductors.get(name).sessionId);
  }

  get(name: string): Study {
    const study = this.find(name);
    if (study) return study;
    throw new AdvisedError('NOT_FOUND', `"${name}" has not been analysed yet.`, {
      command: `Run "muster improve ${name}".`,
    });
  }

  run(
    { conductor: name, agent, model, paceMs, limit }: ParsedInput<'improve.run'>,
    requestId?: string,
  ): Improvement {
    const { sessionId, session } = this.#conductors.get(name);
    let study = this.find(name);
    const before = study?.manifest.run;
    if (study && requestId && before?.requestId === requestId) return study.view();
    if (study && before?.state === 'active') {
      if ((agent ?? model ?? paceMs ?? limit) === undefined) return study.view();
      throw new MusterError(
        'BUSY',
        `"${name}" is being analysed. Pause that first, to go on with other settings.`,
      );
    }
    // A paused run keeps its settings. A new one has only those that it is given.
    const paused = before?.state === 'paused' ? study?.manifest : undefined;
    const settings = {
      agent: agent ?? paused?.settings.agent,
      model: model ?? (agent ? undefined : paused?.settings.model),
      paceMs: paceMs ?? paused?.settings.paceMs ?? IMPROVE_DEFAULTS.paceMs,
    };
    requireAnalyst(settings.agent ?? session.tool);
    const partsLeft = limit ?? (paused?.run.partsLeft || IMPROVE_DEFAULTS.limit);
    const run = { ...newJob(requestId), isDistilled: false, partsLeft };
    const empty = { conductor: name, distilled: {}, parts: [], findings: [], rejected: 0, drafts: [] };
    study ??= this.#open(sessionId, { ...empty, settings, run });
    Object.assign(study.manifest, { settings, run });
    for (const part of study.manifest.parts) if (part.state === 'failed') part.state = 'waiting';
    study.setState(study.taskOf(), 'active', paused ? 'resumed' : 'started');
    return study.view();
  }

  draft({ conductor, finding: id, text }: ParsedInput<'improve.draft'>, requestId?: string): Draft {
    const study = this.get(conductor);
    const { manifest } = study;
    const finding = manifest.findings.find((one) => one.id === id);
    if (!finding) throw new MusterError('NOT_FOUND', `"${conductor}" has no finding ${id}.`);
    const earlier = manifest.drafts.find((one) => one.finding === id);
    if (earlier && requestId && earlier.requestId === requestId) return draftView(earlier);
    if (earlier?.url) throw new MusterError('ALREADY_EXISTS', `${id} is already filed, as ${earlier.url}.`);
    const draft: DraftJob = {
      ...newJob(requestId),
      ...(text ? issueOfText(text) : issueOf(finding)),
      finding: id,
      stage: 'scanning',
      masked: [],
      concerns: earlier?.stage === 'refused' ? earlier.concerns : [],
    };
    manifest.drafts = [...manifest.drafts.filter((one) => one !== earlier), draft];
    study.setState(study.taskOf(draft), 'active', 'started');
    return draftView(draft);
  }

  #change(id: string, from: Job['state'][], to: Job['state'], event: string): void {
    const study = this.get(splitId(id).conductor);
    const task = study.tasks().find(({ ref }) => ref.id === id);
    if (!task || task.job.state === to) return;
    if (!from.includes(task.job.state)) throw new MusterError('INVALID_OPERATION', `${id} has ended.`);
    study.setState(task, to, event);
  }

  /** By the home and not the profile, so that it goes along when the conductor moves. */
  #folderOf(sessionId: string): string {
    return join(this.#automations.parts.paths.root, 'improve', sessionId);
  }

  #open(sessionId: string, manifest: Manifest): Study {
    const folder = this.#folderOf(sessionId);
    const dismissSessions = (): Promise<void> => this.#dismissSessions();
    const study = new Study(this.#automations, { sessionId, folder, manifest, dismissSessions });
    this.#studies.set(sessionId, study);
    return study;
  }

  #studyOf(sessionId: string): Study | undefined {
    if (!this.#studies.has(sessionId)) {
      const manifest = readManifest(this.#folderOf(sessionId));
      if (manifest) this.#open(sessionId, manifest).follow();
      else this.#studies.set(sessionId, undefined);
    }
    return this.#studies.get(sessionId);
  }

  #all(): Study[] {
    return this.#automations.parts.registry.data.sessions.flatMap(({ id, conductor }) => {
      try {
        return (conductor && this.#studyOf(id)) ?? [];
      } catch {
        // A damaged manifest is reported to whoever asks for it, and does not hide the other automations.
        return [];
      }
    });
  }

  #dismissSessions(): Promise<void> {
    const { registry, callOnce, closing, log } = this.#automations.parts;
    return this.#sweeps.run('sweep', async () => {
      if (closing.aborted) return;
      const wanted = this.#all().flatMap((study) =>
        study.tasks().flatMap(({ job }) => (job.state === 'active' ? study.keyOf(job) : [])),
      );
      for (const { id, addedBy } of registry.data.sessions) {
        if (!addedBy?.startsWith(KEY_PREFIX) || wanted.includes(addedBy)) continue;
        await callOnce()('session.remove', { session: id, force: true }).catch((err: unknown) =>
          log.warn({ err }, 'could not remove an analyst'),
        );
      }
    });
  }
}
