import { setTimeout as delay } from 'node:timers/promises';
import type { Answer } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Dialogs, InputStep } from '../agents/adapter.ts';
import type { AskedQuestion } from '../agents/signals.ts';
import { squash } from '../agents/text.ts';
import type { Monitor } from './monitor.ts';
import type { Statuses } from './statuses.ts';

/** An agent can report a dialog a moment before it draws it. */
const DRAW_WAIT = { tries: 40, everyMs: 50 };
const MAX_DRAW_MS = DRAW_WAIT.tries * DRAW_WAIT.everyMs;
/** After a start-up dialog an agent may first restart itself, with that dialog still on screen. */
const TAKEN_WITHIN_MS = { startup: 45_000, other: 10_000 };

function listOptions({ options = [] }: AskedQuestion): string {
  return options.map((label, index) => `\n  ${index + 1}. ${label}`).join('');
}

function stepsFor(dialogs: Dialogs, dialog: AskedQuestion, answer: Answer): InputStep[] {
  const { options = [] } = dialog;
  const refuse = (cause: string): never => {
    const next =
      options.length > 0
        ? `Answer with one of its options:${listOptions(dialog)}`
        : `${dialog.kind === 'permission' ? 'Approve or deny it, or answer' : 'Answer'} it in its terminal.`;
    throw new MusterError('INVALID_OPERATION', `${cause}. ${next}`);
  };
  const choose = (option: number): InputStep[] | undefined =>
    options[option] === undefined ? undefined : dialogs.choose(dialog, option);

  switch (answer.kind) {
    case 'deny':
      return dialogs.deny(dialog);
    case 'option':
      return (
        choose(answer.number - 1) ??
        (options.length === 0 ? dialogs.write?.(dialog, String(answer.number)) : undefined) ??
        refuse(`There is no option ${answer.number}`)
      );
    case 'text':
      return (
        choose(options.findIndex((label) => label.toLowerCase() === answer.text.toLowerCase())) ??
        dialogs.write?.(dialog, answer.text) ??
        refuse('This dialog takes no text')
      );
    case 'approve': {
      const pattern = answer.always ? dialogs.approves.always : dialogs.approves.once;
      const yesOrNo = options.length === 0 && !answer.always ? dialogs.write?.(dialog, 'y') : undefined;
      if (dialog.kind === 'question' && !yesOrNo)
        return refuse('This is a question, not a request for permission');
      return (
        choose(options.findIndex((label) => pattern?.test(label))) ??
        yesOrNo ??
        refuse('This dialog offers no such approval')
      );
    }
  }
}

/** Some answers bring up a second step, such as a list of what "always" would allow. */
async function confirmIfAsked(monitor: Monitor, isAsked: () => boolean): Promise<void> {
  const { dialogs } = monitor.adapter;
  for (let attempt = 0; dialogs?.confirm && attempt < DRAW_WAIT.tries && isAsked(); attempt++) {
    await delay(DRAW_WAIT.everyMs);
    const dialog = (await monitor.readScreen())?.question;
    const steps = dialog && isAsked() && dialogs.confirm(dialog);
    if (steps) return monitor.typist.send(steps);
  }
}

/** Whether a dialog that has been sent one key still waits for Enter: it shows the key, or has not moved for a while. */
async function awaitsEnter(
  monitor: Monitor,
  dialog: AskedQuestion,
  key: string,
  isAsked: () => boolean,
): Promise<boolean> {
  for (let attempt = 0; attempt < DRAW_WAIT.tries; attempt++) {
    await delay(DRAW_WAIT.everyMs);
    const shown = (await monitor.readScreen())?.question;
    if (squash(shown?.detail ?? '') === squash(dialog.detail + key)) return true;
    if (!shown || !isAsked()) return false;
  }
  return true;
}

/**
 * Answers the question with this id. The screen is read just before, since keys that miss their dialog
 * would land in the prompt or approve something else.
 */
export async function answerQuestion(
  statuses: Statuses,
  monitor: Monitor,
  questionId: string,
  answer: Answer,
): Promise<void> {
  const { sessionId, adapter } = monitor;
  const isAsked = (): boolean => statuses.get(sessionId)?.question?.id === questionId;
  let dialog: AskedQuestion | undefined;
  for (let attempt = 0; !dialog && attempt < DRAW_WAIT.tries && isAsked(); attempt++) {
    if (attempt > 0) await delay(DRAW_WAIT.everyMs);
    dialog = (await monitor.readScreen())?.question;
  }
  const deafFor = adapter.dialogs?.deafForMs ?? 0;
  // When it was drawn is known only roughly, so a dialog that may be new is given the whole time.
  if (
    dialog &&
    deafFor > 0 &&
    Date.now() - (statuses.get(sessionId)?.question?.askedAt ?? 0) < deafFor + MAX_DRAW_MS
  ) {
    await delay(deafFor);
    dialog = (await monitor.readScreen())?.question;
  }
  if (!isAsked()) {
    const current = statuses.get(sessionId)?.question?.summary;
    const cause = current
      ? `The agent now asks something else: ${current}`
      : 'That request has been answered or withdrawn';
    throw new MusterError('QUESTION_CHANGED', `${cause}. Nothing was sent.`);
  }
  const status = statuses.get(sessionId);
  if (answer.kind === 'deny' && adapter.dialogs?.deniesUnseen && status?.reportsPhase)
    dialog ??= status.question;
  if (!dialog || !adapter.dialogs) {
    throw new MusterError(
      'INVALID_OPERATION',
      'Muster does not recognise the dialog on screen. Answer it in its terminal, in a larger pane if it is cut off.',
    );
  }
  const steps = stepsFor(adapter.dialogs, dialog, answer);
  const [first] = steps;
  if (adapter.dialogs.mayTakeKeyAlone && first && 'keys' in first && first.keys.length === 1) {
    // An Enter too many would approve whatever is asked next.
    await monitor.typist.send([first]);
    if (await awaitsEnter(monitor, dialog, first.keys, isAsked)) await monitor.typist.send(steps.slice(1));
  } else {
    await monitor.typist.send(steps);
  }
  await confirmIfAsked(monitor, isAsked);
  const patienceMs = TAKEN_WITHIN_MS[dialog.kind === 'startup' ? 'startup' : 'other'];
  if (!(await statuses.until(sessionId, () => !isAsked(), patienceMs))) {
    throw new MusterError(
      'INVALID_OPERATION',
      'The answer was typed, but the dialog is still up. Look at its terminal.',
    );
  }
}
