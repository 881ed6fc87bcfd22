import { type ReactNode, useState } from 'react';
import type { Answer } from '../../../shared/contract.ts';
import { withHiddenShown } from '../../../shared/inbox.ts';
import { choicesOf } from '../../../shared/session.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { RequestView } from '../inbox/request-view.tsx';
import { useDetail } from '../inbox/use-detail.ts';
import { closeOverlay } from '../overlays/store.ts';
import { useSession } from '../workspace/store.ts';
import { answer, type Asked } from './commands.ts';

/** The whole of what a session asks. It never goes on to the next question by itself. */
export function QuestionDialog(asked: Asked): ReactNode {
  const session = useSession(asked.sessionId);
  const current = session?.question?.id === asked.question.id ? session.question : undefined;
  const question = current ?? asked.question;
  const [item] = useState(current && session?.item);
  const whole = useDetail(item).detail;
  const { kind, takesWords } = question;
  const options = choicesOf(question);
  const [words, setWords] = useState('');
  const isPermission = kind === 'permission';

  function choice(given: Answer): { disabled: boolean; onClick(): void } {
    return {
      disabled: !current || (given.kind === 'approve' && (!whole || !!question.isPartial)),
      onClick() {
        closeOverlay();
        answer(asked, given);
      },
    };
  }

  const send = { ...choice({ kind: 'text', text: words }), disabled: !current || !words.trim() };

  return (
    <Dialog
      isForWriting={takesWords}
      title={`${session?.title ?? 'The session'} ${isPermission ? 'asks for permission' : 'needs an answer'}`}
      className="w-140"
      onClose={closeOverlay}
    >
      <div className="flex flex-col gap-2 overflow-y-auto px-5 pb-5">
        {/* The text takes the focus, so that a stray Enter answers nothing. */}
        <div tabIndex={0} className="flex flex-col gap-2 outline-none">
          <RequestView question={question} diffs={whole?.diffs} />
        </div>
        {!isPermission &&
          options.map(({ label, number }) => (
            <button
              key={number}
              type="button"
              className="flex items-baseline gap-2.5 rounded-md bg-hover px-3 py-1.5 text-left wrap-anywhere enabled:hover:bg-selected disabled:opacity-50"
              {...choice({ kind: 'option', number })}
            >
              <span aria-hidden className="text-xs text-faint tabular-nums">
                {number}
              </span>
              {withHiddenShown(label)}
            </button>
          ))}
        {takesWords && (
          <input
            aria-label="Your own answer"
            value={words}
            placeholder="Your own answer"
            className="field"
            onChange={(event) => setWords(event.target.value)}
            onKeyDown={({ key, nativeEvent }) => {
              if (key === 'Enter' && !nativeEvent.isComposing && !send.disabled) send.onClick();
            }}
          />
        )}
      </div>
      <DialogFooter>
        <span role="status" className="mr-auto text-sm text-blocked-ink">
          {!current && 'This has been answered or withdrawn.'}
          {current && !isPermission && !takesWords && options.length === 0 && 'Answer it in its terminal.'}
        </span>
        <Button onClick={closeOverlay}>Cancel</Button>
        {takesWords && (
          <Button variant="primary" {...send}>
            Send
          </Button>
        )}
        {isPermission && (
          <>
            <Button {...choice({ kind: 'deny' })}>Deny</Button>
            <Button variant="primary" {...choice({ kind: 'approve', always: false })}>
              Approve
            </Button>
          </>
        )}
      </DialogFooter>
    </Dialog>
  );
}
