import { type KeyboardEvent, type ReactNode, type Ref, useImperativeHandle, useMemo, useRef } from 'react';
import { type InboxItem, isRequest, type ItemDetail } from '../../../shared/inbox.ts';
import { Button } from '../../ui/button.tsx';
import { Warning } from '../../ui/form.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import { useSession, useWorkspace } from '../workspace/store.ts';
import { ActionButton } from './action-button.tsx';
import { type Action, actionsFor } from './actions.ts';
import { ItemBody } from './item-body.tsx';
import { ItemHeader, toolsFor } from './item-header.tsx';
import { ReplyBox } from './reply-box.tsx';
import { move } from './store.ts';
import { useDetail } from './use-detail.ts';
import { useGuard } from './use-guard.ts';

export interface ItemKeys {
  /** Returns whether the key did something. */
  take(key: string, event: KeyboardEvent): boolean;
}

interface ItemViewProps {
  ref: Ref<ItemKeys>;
  item: InboxItem;
  /** It has left the list, and not by the user's hand here. */
  isGone: boolean;
  focusList(): void;
}

function takesWords({ item, question, escalation, canReply }: ItemDetail): boolean | undefined {
  if (question) return question.takesWords;
  return canReply && (escalation ? !escalation.choices?.length : item.kind === 'finished');
}

function whyGone(item: InboxItem, isStillThere: boolean): string {
  if (isStillThere) return 'This has moved to the other list.';
  return isRequest(item) || item.kind === 'escalation'
    ? 'This has been answered or withdrawn.'
    : 'Its session has moved on.';
}

/** One item. Mount it anew for each, so that nothing of the one before is left to answer with. */
export function ItemView({ ref, item, isGone, focusList }: ItemViewProps): ReactNode {
  const session = useSession(item.sessionId ?? null);
  const isStillThere = useWorkspace(({ escalations = [] }) =>
    [session?.item, ...escalations].some((one) => one?.id === item.id),
  );
  const { detail, error } = useDetail(item);
  const scroller = useRef<HTMLDivElement>(null);
  const end = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const content = useMemo(() => detail && JSON.stringify([detail.question, detail.diffs]), [detail]);
  const guard = useGuard(content, end);
  const actions = detail ? actionsFor(detail) : [];
  const tools = toolsFor(item, session, isGone);
  const hasBox = detail && takesWords(detail);

  function scroll(pages: number): true {
    scroller.current?.scrollBy(0, pages * scroller.current.clientHeight * 0.85);
    return true;
  }

  function perform({ needs, run }: Action, timeStamp: number): void {
    const isAdmitted = guard.admits(timeStamp);
    if (needs === 'whole' && !guard.hasSeenEnd) scroll(1);
    else if (!isGone && (isAdmitted || !needs)) run();
  }

  useImperativeHandle(ref, () => ({
    take(key, { repeat, shiftKey, timeStamp }) {
      const action = actions.find((one) => one.key === key);
      if (action && !repeat) {
        perform(action, timeStamp);
        return true;
      }
      // Words that are typed with no box in focus must not be taken for answers.
      if (key.length === 1) guard.unsettle();
      if (key === ' ' || key === 'PageDown' || key === 'PageUp')
        return scroll(shiftKey || key === 'PageUp' ? -1 : 1);
      if (key === 'Home' || key === 'End') return scroll(key === 'End' ? 1e4 : -1e4);
      const writes = hasBox && (key === 'r' || key === 'Enter');
      const tool = tools.find((one) => one.key === key);
      if (repeat) return false;
      if (writes) box.current?.focus();
      if (writes) box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
      tool?.run();
      return !!(writes || tool);
    },
  }));

  const readsOn = ({ look, needs }: Action): boolean =>
    look === 'primary' && needs === 'whole' && guard.hasSeenEnd === false;

  const buttons = (...looks: Action['look'][]): ReactNode[] =>
    actions
      .filter(({ look }) => looks.includes(look))
      .map((action) => (
        <ActionButton
          key={action.key}
          action={readsOn(action) ? { ...action, label: 'Read on' } : action}
          isWaiting={isGone || (!!action.needs && !guard.isSettled && !readsOn(action))}
          onClick={({ timeStamp }) => {
            focusList();
            perform(action, timeStamp);
          }}
        />
      ));

  return (
    <article
      aria-label={item.title}
      data-item={item.id}
      data-settled={guard.isSettled}
      className="flex min-w-0 flex-1 flex-col"
    >
      <ItemHeader item={item} session={session} tools={tools} />
      <div
        ref={scroller}
        role="document"
        tabIndex={0}
        className="min-h-0 overflow-y-auto focus-visible:-outline-offset-2"
      >
        <div className="flex max-w-210 flex-col gap-3 px-5 pt-4 pb-3">
          {detail && <ItemBody detail={detail} />}
          {error && <Warning>This could not be read. {error} Press o to open its terminal.</Warning>}
          <div className="flex flex-col gap-1.5 empty:hidden">{buttons('option')}</div>
          <div ref={end} className="-mt-3" />
        </div>
      </div>
      <div className="flex max-w-210 shrink-0 flex-col gap-3 px-5 pt-1 pb-4">
        {detail && hasBox && <ReplyBox ref={box} detail={detail} isGone={isGone} onLeave={focusList} />}
        {isGone ? (
          <div role="status" className="flex items-center gap-3 text-blocked-ink">
            <Button className="pr-1.5 text-ink" onClick={() => move(1)}>
              Next <KeyCap name="j" />
            </Button>
            {whyGone(item, isStillThere)}
          </div>
        ) : (
          <>
            <div className="flex flex-wrap items-center gap-2">{buttons('primary', 'secondary')}</div>
            {buttons('minor')}
          </>
        )}
      </div>
    </article>
  );
}
