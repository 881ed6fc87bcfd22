import { basename } from 'node:path';
import type { ProposedEdit } from '../../shared/edit.ts';
import { telltaleLines } from '../agents/edits.ts';
import type { AskedQuestion } from '../agents/signals.ts';
import { squash } from '../agents/text.ts';
import type { Status } from './status.ts';

/** A long command loses its start or its end on screen. This much of the other is enough. */
const MARKER_LENGTH = 60;
/** More than a dialog shows of an edit, from either end. */
const TELLTALE_LINES = 100;

const textOf = (question: AskedQuestion): string => squash(`${question.summary}${question.detail ?? ''}`);

/** The greatest length, up to `limit`, whose part is in the text. */
function longestIn(text: string, limit: number, part: (length: number) => string): number {
  let [found, missing] = [0, limit + 1];
  while (missing - found > 1) {
    const length = Math.floor((found + missing) / 2);
    if (text.includes(part(length))) found = length;
    else missing = length;
  }
  return found;
}

/** From 0 to 1/2, by how much of its edits a dialog shows. It only decides between edits to files of one name. */
function editFit({ edits = [] }: AskedQuestion, text: string): number {
  const lines = edits.flatMap(telltaleLines);
  const sample = [...lines.slice(0, TELLTALE_LINES), ...lines.slice(-TELLTALE_LINES)]
    .map(squash)
    .filter(Boolean);
  return sample.length && sample.filter((line) => text.includes(line)).length / sample.length / 2;
}

/** How well the dialog on screen fits this question; 0 if it is another. Commands often begin alike. */
function fit(question: AskedQuestion, onScreen: AskedQuestion): number {
  if (!question.marker) return squash(question.summary) === squash(onScreen.summary) ? 1 : 0;
  const [marker, text] = [squash(question.marker), textOf(onScreen)];
  if (text.includes(marker)) return marker.length + 1 + editFit(question, text);
  const shown = Math.max(
    longestIn(text, marker.length, (length) => marker.slice(0, length)),
    longestIn(text, marker.length, (length) => marker.slice(-length)),
  );
  return shown < MARKER_LENGTH ? 0 : shown;
}

/** Some dialogs, as for an MCP tool, show a hook's payload in a layout of their own, or none of it. */
function looseFit(question: AskedQuestion, onScreen: AskedQuestion): number {
  if (question.marker || question.kind !== 'permission' || onScreen.kind !== 'permission') return 0;
  const text = textOf(onScreen);
  const words = `${question.summary} ${question.detail ?? ''}`.match(/[\p{L}\p{N}]+/gu) ?? [];
  return 1 + words.filter((word) => text.includes(word)).length / (words.length + 1);
}

/** The first of those that score highest, if any scores. */
function best(
  questions: AskedQuestion[],
  score: (question: AskedQuestion) => number,
): AskedQuestion | undefined {
  const scores = questions.map(score);
  return questions[scores.indexOf(Math.max(...scores, Number.MIN_VALUE))];
}

export const isSame = (one: AskedQuestion, other: AskedQuestion): boolean =>
  one.summary === other.summary && one.detail === other.detail;

/** Whether only the terminal can show all that is asked. */
export function isPartial({ question, asked }: Status): boolean {
  const isTold = asked.some((told) => question && isSame(told, question));
  return !!question && !!(question.isVague || question.isTooLarge || (question.isCutOff && !isTold));
}

/** The edits that are asked for: the request's own, or those of the call under way if the dialog names their files. */
export function editsAskedFor(status: Status | undefined): ProposedEdit[] | undefined {
  const { question, editsUnderWay } = status ?? {};
  if (question?.kind !== 'permission') return undefined;
  const isNamed = editsUnderWay?.every(({ path }) => textOf(question).includes(squash(basename(path))));
  return question.edits ?? (isNamed ? editsUnderWay : undefined);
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
  if (question.isVague) return status.phase === 'waiting' ? withQuestion(status, question) : status;
  const next = { ...status, asked: [...status.asked.slice(-7), question] };
  const current = status.question;
  if (status.phase !== 'waiting') return next;
  if (!current) return withQuestion(next, question);
  if (current.isVague) return status.asked.length > 0 ? next : withQuestion(next, question);
  const isFromScreen = !status.asked.some((told) => isSame(told, current));
  // The screen cannot tell a repeated request from the one before.
  if (!isFromScreen && isSame(current, question)) return withQuestion(next, question);
  const isSameDialog = isFromScreen && (fit(question, current) > 0 || looseFit(question, current) > 0);
  // Any other may be queued behind the dialog that is up. It becomes current when the screen shows it.
  return isSameDialog ? refine(next, { ...question, options: question.options ?? current.options }) : next;
}

/** The screen knows which dialog is up and what its options are; a hook knows its whole text. */
export function withQuestionOnScreen(status: Status, onScreen: AskedQuestion): Status {
  const current = status.question;
  if (current?.isReported && status.reportsPhase) return status;
  if (onScreen.isVague) return withQuestion(status, onScreen);
  const known = current && !current.isVague ? [current] : [];
  const told = status.asked.toReversed();
  const knownByHook = known.filter((question) => told.some((other) => isSame(other, question)));
  const shown =
    best([...known, ...told.filter(({ marker }) => marker)], (question) => fit(question, onScreen)) ??
    best([...knownByHook, ...told], (question) => looseFit(question, onScreen));
  if (!shown) return withQuestion(status, onScreen);
  const question = { ...shown, options: onScreen.options ?? shown.options };
  return shown === current ? refine(status, question) : withQuestion(status, question);
}
