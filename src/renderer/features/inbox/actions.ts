import type { Answer } from '../../../shared/contract.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { InboxItem, ItemDetail } from '../../../shared/inbox.ts';
import { isOpen, type Message, wasSubmitted } from '../../../shared/message.ts';
import { choicesOf } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { resume } from '../sessions/conversation-actions.ts';
import { getSession } from '../workspace/store.ts';
import { markRead } from './set-aside.ts';
import { handle } from './store.ts';

const HELD_MS = 5000;

/** Something that one key, or its button, does to the item on the page. */
export interface Action {
  key: string;
  label: string;
  description?: string;
  /** An option stands under the question, and the others in the footer. */
  look: 'primary' | 'secondary' | 'option' | 'minor';
  /** What must hold first: that the item has been in view for a moment, or also that all of it has. */
  needs?: 'settled' | 'whole';
  run(): void;
}

/** The next item is on the page by the time that this fails, so the error names its session. */
function attemptOn(item: InboxItem, operation: Promise<unknown>): void {
  attempt(
    operation.catch((error: unknown) => Promise.reject(new Error(`${item.title}: ${messageOf(error)}`))),
  );
}

export function answer({ item, question }: ItemDetail, given: Answer): void {
  const session = item.sessionId;
  if (!session || !question) return;
  const answering = handle(item, call('session.answer', { session, questionId: question.id, answer: given }));
  attemptOn(
    item,
    given.kind === 'text' ? answering.then(() => call('inbox.saveDraft', { session, text: '' })) : answering,
  );
}

/** Says why a reply has to wait. One that never gets through is a draft again. */
async function follow(item: InboxItem, sent: Message, text: string): Promise<void> {
  const wait = (patienceMs: number): Promise<Message> =>
    call('message.wait', { id: sent.id, until: 'submission', patienceMs });
  let message = await wait(HELD_MS);
  if (message.state === 'queued' && message.heldBy)
    announce(`Your reply to ${item.title} waits, as ${message.heldBy}.`);
  while (isOpen(message) && !wasSubmitted(message)) message = await wait(60_000);
  if (wasSubmitted(message) || message.state === 'cancelled') return;
  await call('inbox.saveDraft', { session: sent.sessionId, text });
  if (getSession(sent.sessionId)?.canMarkUnread) await call('inbox.markUnread', { session: sent.sessionId });
  throw new Error(
    `${message.error?.message ?? 'The reply was not sent.'} Your words are kept in its reply box.`,
  );
}

export function reply(item: InboxItem, text: string): void {
  if (item.kind === 'escalation')
    return attemptOn(item, handle(item, call('escalation.reply', { id: item.id, text })));
  const sending = handle(item, call('inbox.reply', { item: item.id, text }));
  attemptOn(
    item,
    sending.then((message) => follow(item, message, text)),
  );
}

async function retry(item: InboxItem): Promise<void> {
  try {
    await handle(item, call('inbox.retry', { item: item.id }));
  } catch (error) {
    const session = getSession(item.sessionId);
    if (!session || !(error instanceof MusterError) || error.code !== 'CONVERSATION_GONE') throw error;
    await resume('session.start', session);
  }
}

function escalationActions({ item, escalation, canReply }: ItemDetail): Action[] {
  const choices = (canReply && escalation?.choices) || [];
  const dismiss = (): void => attemptOn(item, handle(item, call('escalation.dismiss', { id: item.id })));
  return [
    ...choices.map((label, index): Action => ({
      key: String(index + 1),
      label,
      look: 'option',
      needs: 'whole',
      run: () => reply(item, label),
    })),
    // It cannot be undone.
    { key: 'e', label: 'Dismiss', look: 'secondary', needs: 'settled', run: dismiss },
  ];
}

export function actionsFor(detail: ItemDetail): Action[] {
  const { item, question } = detail;
  if (detail.escalation) return escalationActions(detail);
  if (!question) {
    const done: Action = {
      key: 'e',
      label: 'Done',
      look: 'secondary',
      run: () => attemptOn(item, markRead(item)),
    };
    if (item.kind === 'finished') return [done];
    if (item.kind !== 'failure') return [];
    return [
      {
        key: 'r',
        label: 'Retry',
        look: 'primary',
        needs: 'settled',
        run: () => attemptOn(item, retry(item)),
      },
      { ...done, label: 'Dismiss' },
    ];
  }

  const answering = (key: string, label: string, look: Action['look'], given: Answer): Action => ({
    key,
    label,
    look,
    needs: given.kind === 'deny' ? 'settled' : 'whole',
    run: () => answer(detail, given),
  });
  const isPermission = question.kind === 'permission';
  const deny = answering('n', isPermission ? 'Deny' : 'Decline', 'secondary', { kind: 'deny' });
  if (question.isPartial) return isPermission ? [deny] : [];
  const described = new Map(Object.entries(question.descriptions ?? {}));
  const options = choicesOf(question)
    .filter(({ number }) => !isPermission || number === question.always)
    .map(({ label, number }) => ({
      ...answering(String(number), label, isPermission ? 'minor' : 'option', { kind: 'option', number }),
      description: described.get(label),
    }));
  const approve = answering('y', 'Approve', 'primary', { kind: 'approve', always: false });
  return isPermission ? [approve, deny, ...options] : [...options, deny];
}
