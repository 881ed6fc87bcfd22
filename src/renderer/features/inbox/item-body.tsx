import type { ReactNode } from 'react';
import { type ItemDetail, withHiddenShown } from '../../../shared/inbox.ts';
import type { Failure } from '../../../shared/session.ts';
import { Markdown } from '../../ui/markdown.tsx';
import { Lead, RequestView, Verbatim } from './request-view.tsx';

const RETRIES = {
  restart: 'Retry starts it again, in the same conversation if its agent keeps one.',
  turn: 'Retry tells it to carry on from where it stopped.',
};

const FIRST: Partial<Record<Failure['kind'], string>> = {
  'sign-in': 'Sign in again in its terminal first.',
  'usage-limit': 'Snooze this until the limit is lifted.',
};

export function ItemBody({ detail }: { detail: ItemDetail }): ReactNode {
  const { item, question, escalation, diffs, reply, completion, failure, retry, output } = detail;
  if (question) return <RequestView question={question} diffs={diffs} />;
  // A choice may be consent to a command, which must look like what it is.
  if (escalation)
    return <Markdown text={escalation.choices ? withHiddenShown(escalation.text) : escalation.text} />;
  if (failure && retry) {
    return (
      <>
        <Lead>{failure.message}</Lead>
        {output && <Verbatim text={output} />}
        <p className="text-muted">
          {FIRST[failure.kind]} {RETRIES[retry]}
        </p>
      </>
    );
  }
  if (!reply && !completion?.summary) return <Lead>{item.summary || 'Its turn ended without a reply.'}</Lead>;
  return (
    <>
      {completion?.summary && <Lead>{completion.summary}</Lead>}
      {reply && <Markdown text={reply} />}
    </>
  );
}
