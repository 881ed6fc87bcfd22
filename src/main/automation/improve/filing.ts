import type { ParsedInput } from '../../../shared/contract.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { Draft } from '../../../shared/improve.ts';
import { runGh } from '../../git/gh.ts';
import { checksumOf, type DraftJob } from './manifest.ts';
import type { Study } from './study.ts';
import { draftView } from './views.ts';

function refuseUnlessReady(draft: DraftJob, checksum: string): void {
  const refuse = (cause: string): never => {
    throw new MusterError('INVALID_OPERATION', `${cause} Nothing was sent.`);
  };
  if (draft.stage === 'filed') refuse(`It is already filed, as ${draft.url}.`);
  if (draft.stage === 'filing')
    refuse('It was sent once, and may have arrived. If it is not in the repository, draft it again.');
  if (draft.stage === 'refused') refuse('The auditor found it unsafe to publish. Draft it again.');
  if (draft.stage !== 'ready') refuse('The draft has not passed its checks yet.');
  if (checksum !== checksumOf(draft)) refuse('The draft is not the text that you confirmed. Read it again.');
}

/** Files a draft at most once. The caller has made sure that it is the user who asks. */
export async function fileDraft(
  study: Study,
  { finding, repository, checksum }: ParsedInput<'improve.file'>,
  requestId: string | undefined,
): Promise<Draft> {
  const { manifest, automations } = study;
  const draft = manifest.drafts.find((one) => one.finding === finding);
  if (!draft) throw new MusterError('NOT_FOUND', `There is no draft of ${finding}. Draft it first.`);
  if (draft.stage === 'filed' && requestId && draft.requestId === requestId) return draftView(draft);
  refuseUnlessReady(draft, checksum);

  const task = study.taskOf(draft);
  Object.assign(draft, { stage: 'filing', requestId });
  study.setState(task, 'done', 'confirmed');
  try {
    const args = ['issue', 'create', `--repo=${repository}`, `--title=${draft.title}`, '--body-file=-'];
    const output = await runGh(automations.parts, study.folder, args, draft.body);
    Object.assign(draft, { stage: 'filed', url: /https?:\/\/\S+/.exec(output)?.[0] ?? repository });
    manifest.repository = repository;
    automations.timeline.add(task.ref, 'filed', draft.url);
  } catch (error) {
    // Where gh was cut off, the issue may be there all the same.
    if (error instanceof MusterError && error.code !== 'UNCONFIRMED') draft.stage = 'ready';
    automations.timeline.add(task.ref, 'failed', messageOf(error));
    throw error;
  } finally {
    study.save();
  }
  return draftView(draft);
}
