import { ArrowUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type Ref, useState } from 'react';
import type { ItemDetail } from '../../../shared/inbox.ts';
import { call } from '../../bridge.ts';
import { IconButton } from '../../ui/button.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import { attempt } from '../overlays/toast-store.ts';
import { answer, reply } from './actions.ts';

interface ReplyBoxProps {
  ref: Ref<HTMLTextAreaElement>;
  detail: ItemDetail;
  /** It then only keeps what is typed. */
  isGone: boolean;
  onLeave(): void;
}

/** For a reply, or for an answer in the user's own words. The engine keeps each change as a draft. */
export function ReplyBox({ ref, detail, isGone, onLeave }: ReplyBoxProps): ReactNode {
  const { item, question, draft } = detail;
  const [text, setText] = useState(draft);
  const canSend = !isGone && text.trim() !== '';

  function send(): void {
    onLeave();
    // A dialog takes one line.
    if (question) answer(detail, { kind: 'text', text: text.replace(/\p{Cc}+/gu, ' ') });
    else reply(item, text);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const sends = event.key === 'Enter' && !event.shiftKey;
    if (event.nativeEvent.isComposing || !(sends || event.key === 'Escape')) return;
    event.preventDefault();
    if (!sends) onLeave();
    else if (canSend && !event.repeat) send();
  }

  return (
    <div className="group/reply relative">
      <textarea
        ref={ref}
        rows={1}
        aria-label={question ? 'Your own answer' : 'Reply'}
        aria-keyshortcuts="r"
        placeholder={question ? 'Answer in your own words' : 'Reply'}
        value={text}
        className="field block field-sizing-content max-h-[35vh] resize-none pr-9"
        onChange={({ target: { value } }) => {
          setText(value);
          if (detail.escalation) attempt(call('escalation.saveDraft', { id: item.id, text: value }));
          else if (item.sessionId) attempt(call('inbox.saveDraft', { session: item.sessionId, text: value }));
        }}
        onKeyDown={onKeyDown}
      />
      <div className="absolute right-1 bottom-1 grid size-6 place-items-center text-faint">
        {canSend ? (
          <IconButton icon={ArrowUp} label="Send" title="Send (Enter)" className="text-ink" onClick={send} />
        ) : (
          <span className="flex group-focus-within/reply:hidden">
            <KeyCap name="r" />
          </span>
        )}
      </div>
    </div>
  );
}
