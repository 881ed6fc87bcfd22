import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import { oneLine } from '../../agents/text.ts';
import { literal } from '../../sharing/markdown.ts';
import { advanceAnalysis } from './analysis.ts';
import { consult } from './analyst.ts';
import { advanceDraft } from './drafting.ts';
import type { Study, Task } from './study.ts';
import { draftView } from './views.ts';
import type { Work } from './work.ts';

const TRIES = 3;
/** After a failure, as of a rate limit, the rest is this many times as long as before. */
const BACKOFF = 4;

function workFor(study: Study, { job, ref }: Task, signal: AbortSignal): Work {
  const { manifest, folder, conductor, automations } = study;
  const { parts, timeline } = automations;
  const unlessStopped = async <Value>(pending: Promise<Value>): Promise<Value> => {
    const value = await pending;
    signal.throwIfAborted();
    return value;
  };
  const { agent = conductor.tool, model } = manifest.settings;
  const key = study.keyOf(job);
  return {
    parts,
    manifest,
    folder,
    conductor,
    unlessStopped,
    isLastTry: job.failures + 1 >= TRIES,
    consult: (role, prompt) =>
      unlessStopped(
        consult(parts, { key, prompt, agent, model, conductor, signal, title: `${role} for ${ref.id}` }),
      ),
    note: (event, detail) => timeline.add(ref, event, detail),
  };
}

function noteFailure({ manifest, automations }: Study, { job, ref }: Task, error: unknown): void {
  job.problem = oneLine(messageOf(error), 400);
  job.notBefore = Date.now() + manifest.settings.paceMs * BACKOFF ** job.failures;
  automations.timeline.add(ref, 'failed', job.problem);
  const isLasting = error instanceof MusterError && ['NOT_INSTALLED', 'STORAGE_FAILED'].includes(error.code);
  if (++job.failures >= TRIES || isLasting) job.state = 'paused';
}

/** Only for what waits for the user. It holds nothing of the transcripts, as it may go to a chat. */
function tellUser(study: Study, { job, ref, draft }: Task): void {
  const raise = (title: string, text: string): void =>
    void study.automations.escalations.raise({ id: study.keyOf(job), origin: ref, title, text });
  if (job.state === 'paused') {
    raise(
      `Improving ${ref.id} is paused`,
      `${literal(job.problem ?? '')}\n\nResume it once that is put right.`,
    );
  } else if (draft && job.state === 'done') {
    const command = `muster improve show ${study.manifest.conductor} ${draft.finding}`;
    raise(
      `Issue draft ${ref.id}`,
      `${draftView(draft).summary}. Read it on the Automation page, or with \`${command}\`.`,
    );
  }
}

/** Takes a job step by step to its end, saving after each. */
export async function drive(study: Study, task: Task, signal: AbortSignal): Promise<void> {
  const { job, draft } = task;
  while (job.state === 'active' && !signal.aborted) {
    try {
      await delay(Math.max(job.notBefore - Date.now(), 0), undefined, { signal });
      const work = workFor(study, task, signal);
      await (draft ? advanceDraft(work, draft) : advanceAnalysis(work));
      Object.assign(job, { failures: 0, problem: undefined });
    } catch (error) {
      if (signal.aborted) return;
      noteFailure(study, task, error);
    }
    // Before the save, so that a crash repeats it under the same id and does not lose it.
    tellUser(study, task);
    job.attempt++;
    study.save();
    await study.dismissSessions();
  }
}
