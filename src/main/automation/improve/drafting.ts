import { maskForPublic } from '../../sharing/mask-for-public.ts';
import type { Issue } from './issue.ts';
import type { DraftJob } from './manifest.ts';
import { auditorPrompt, sanitiserPrompt } from './prompts.ts';
import { auditReply, readReply, sanitiserReply } from './replies.ts';
import type { Work } from './work.ts';

async function takeScanned(work: Work, draft: DraftJob, issue: Issue): Promise<void> {
  const { texts, masked } = await work.unlessStopped(maskForPublic([work.parts], [issue.title, issue.body]));
  [draft.title = '', draft.body = ''] = texts;
  for (const { kind, count } of masked) {
    const earlier = draft.masked.find((one) => one.kind === kind);
    if (earlier) earlier.count += count;
    else draft.masked.push({ kind, count });
  }
}

/** Takes a draft through one of its three checks. Nothing changes the text after the audit. */
export async function advanceDraft(work: Work, draft: DraftJob): Promise<void> {
  if (draft.stage === 'scanning') {
    await takeScanned(work, draft, draft);
    draft.stage = 'sanitising';
    work.note('scanned', draft.masked.map(({ kind, count }) => `${kind}: ${count}`).join(', '));
  } else if (draft.stage === 'sanitising') {
    // A model may bring in what it knows of the user, so its text is scanned too.
    await takeScanned(
      work,
      draft,
      readReply(await work.consult('sanitiser', sanitiserPrompt(draft)), sanitiserReply),
    );
    draft.stage = 'auditing';
    work.note('sanitised');
  } else {
    const { verdict, concerns } = readReply(await work.consult('auditor', auditorPrompt(draft)), auditReply);
    draft.stage = verdict === 'safe' ? 'ready' : 'refused';
    draft.state = 'done';
    draft.concerns = concerns;
    work.note('audited', [verdict, ...concerns].join('; '));
  }
}
