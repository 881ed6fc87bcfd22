import type { AskedQuestion } from '../agents/signals.ts';
import { squash } from '../agents/text.ts';
import type { Status } from './status.ts';

/** A long command is cut short on screen, so only its start is looked for. */
const MARKER_LENGTH = 60;

const textOf = (question: AskedQuestion): string => squash(`${question.summary}${question.detail ?? ''}`);

/** Whether the dialog that the screen shows is this question. */
export function isShown(question: AskedQuestion, onScreen: AskedQuestion): boolean {
  if (question.marker) return textOf(onScreen).includes(squash(question.marker).slice(0, MARKER_LENGTH));
  return squash(question.summary) === squash(onScreen.summary);
}

/** Makes it the current question. Details of a vague one keep its id; anything else is a new question. */
export function withQuestion(status: Status, question: AskedQuestion): Status {
  const current = status.question;
  if (current && question.isVague) return status;
  if (current?.isVague)
    return {
      ...status,
      question: { ...question, id: current.id, isAnnounced: current.isAnnounced, askedAt: current.askedAt },
    };
  const questionCount = status.questionCount + 1;
  const id = `${status.terminalId?.slice(-4)}-${questionCount}`;
  return { ...status, questionCount, question: { ...question, id, isAnnounced: false } };
}

function refine(status: Status, question: AskedQuestion): Status {
  return status.question ? { ...status, question: { ...status.question, ...question } } : status;
}

/** A hook names what is asked, exactly. It may come before the dialog is seen, or after. */
export function withAskedQuestion(status: Status, question: AskedQuestion): Status {
  const next = { ...status, asked: [...status.asked.slice(-7), question] };
  const current = status.question;
  if (status.phase !== 'waiting') return next;
  const isSameDialog = current && !current.isVague && !current.marker && isShown(question, current);
  return isSameDialog
    ? refine(next, { ...question, options: question.options ?? current.options })
    : withQuestion(next, question);
}

/** The screen knows which dialog is up and what its options are; a hook knows its whole text. */
export function withQuestionOnScreen(status: Status, onScreen: AskedQuestion): Status {
  const current = status.question;
  if (current?.isReported && status.reportsPhase) return status;
  if (onScreen.isVague) return withQuestion(status, onScreen);
  const withOptions = (question: AskedQuestion): AskedQuestion => ({
    ...question,
    options: onScreen.options ?? question.options,
  });
  if (current && !current.isVague && isShown(current, onScreen)) return refine(status, withOptions(current));

  const queued = status.asked.findLast((question) => question.marker && isShown(question, onScreen));
  if (queued) return withQuestion(status, withOptions(queued));
  // Some permission dialogs show nothing that their hook's payload holds.
  const isFromHook = status.asked.some(({ summary }) => summary === current?.summary);
  if (isFromHook && current?.kind === 'permission' && onScreen.kind === 'permission' && !current.marker) {
    return refine(status, withOptions(current));
  }
  return withQuestion(status, onScreen);
}
