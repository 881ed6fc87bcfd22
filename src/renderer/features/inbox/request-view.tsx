import type { ReactNode } from 'react';
import type { FileDiff } from '../../../shared/edit.ts';
import { withHiddenShown } from '../../../shared/inbox.ts';
import type { PendingQuestion } from '../../../shared/session.ts';
import { Warning } from '../../ui/form.tsx';
import { EditView } from './edit-view.tsx';

/** Text as it is, to the last character. */
export function Verbatim({ text }: { text: string }): ReactNode {
  return (
    <pre className="rounded-md border bg-chrome px-3 py-2 font-mono text-sm/5 wrap-anywhere whitespace-pre-wrap [font-variant-ligatures:none] select-text">
      {withHiddenShown(text)}
    </pre>
  );
}

export function Lead({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-lg font-medium wrap-anywhere whitespace-pre-wrap select-text">{children}</p>;
}

/** The whole of what an agent asks. */
export function RequestView({
  question,
  diffs,
}: {
  question: PendingQuestion;
  diffs?: FileDiff[];
}): ReactNode {
  const { kind, summary, detail, otherInput, isPartial } = question;
  const isCommand = kind === 'permission' && summary.startsWith('Run ') && !!detail;
  return (
    <>
      {kind === 'question' ? (
        <Lead>{withHiddenShown(detail || summary)}</Lead>
      ) : (
        <Lead>{isCommand ? 'Wants to run' : withHiddenShown(summary)}</Lead>
      )}
      {diffs?.map((diff, index) => (
        <EditView key={index} diff={diff} />
      ))}
      {!diffs && kind !== 'question' && detail && (isCommand || detail !== summary) && (
        <Verbatim text={detail === summary ? detail.slice('Run '.length) : detail} />
      )}
      {otherInput && (
        <>
          <p className="text-sm text-muted">With these arguments to {question.tool}</p>
          <Verbatim text={otherInput} />
        </>
      )}
      {isPartial && (
        <Warning>Muster cannot show all of this. Open its terminal to read it and answer.</Warning>
      )}
    </>
  );
}
