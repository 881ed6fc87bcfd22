import type { Answer } from '../../shared/contract.ts';
import { withHiddenShown } from '../../shared/inbox.ts';
import type { PendingQuestion } from '../../shared/session.ts';

/** Panels cut a label that is much longer. */
const MAX_LABEL_LENGTH = 64;

export interface TrayAnswers {
  questionId: string;
  /** The whole of what is asked. */
  request: string;
  choices: { label: string; answer: Answer }[];
}

const fitsLabel = (text: string): boolean =>
  text.length <= MAX_LABEL_LENGTH && !/[\n\t]/.test(text) && withHiddenShown(text) === text;

function choicesOf(question: PendingQuestion): TrayAnswers['choices'] {
  const { kind, summary, detail, otherInput, options = [], descriptions, freeform } = question;
  // Any other summary leaves something out, such as the lines of an edit.
  if (
    kind === 'permission' &&
    !otherInput &&
    summary.startsWith('Run ') &&
    [detail, `Run ${detail}`].includes(summary)
  ) {
    return [
      { label: 'Approve', answer: { kind: 'approve', always: false } },
      { label: 'Deny', answer: { kind: 'deny' } },
    ];
  }
  if (kind !== 'question' || summary !== detail) return [];
  return options.flatMap((option, index) => {
    const label =
      descriptions && Object.hasOwn(descriptions, option) ? `${option}: ${descriptions[option]}` : option;
    return index + 1 === freeform ? [] : { label, answer: { kind: 'option', number: index + 1 } };
  });
}

/** The answers that a menu may offer, which is none unless it can show the whole request. */
export function trayAnswers(question: PendingQuestion | undefined): TrayAnswers | undefined {
  if (!question || question.isPartial) return undefined;
  const choices = choicesOf(question);
  const isWhole = [question.summary, ...choices.map(({ label }) => label)].every(fitsLabel);
  return choices.length > 0 && isWhole
    ? { questionId: question.id, request: question.summary, choices }
    : undefined;
}
