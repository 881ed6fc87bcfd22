import type { Answer } from '../../../shared/contract.ts';
import type { FileDiff } from '../../../shared/edit.ts';
import { type ItemDetail, type ItemKind, withHiddenShown } from '../../../shared/inbox.ts';
import { choicesOf, type PendingQuestion } from '../../../shared/session.ts';
import { oneLine } from '../../agents/text.ts';
import { paragraphs } from '../paragraphs.ts';

/** Nobody reads more than this on a phone before pressing a button. */
const MAX_REQUEST_LENGTH = 12_000;
const MAX_BUTTONS = 20;
const LABEL_LENGTH = 36;

export type Action = Answer | { kind: 'choice'; choice: string } | { kind: 'dismiss' } | { kind: 'retry' };

/** What a post is about, and so where a reply to it goes. */
export interface Subject {
  sessionId?: string;
  itemId?: string;
  kind?: ItemKind;
  /** Of the item as it was shown. */
  version?: string;
  questionId?: string;
  /** Set where the whole question was shown. */
  takesWords?: boolean;
}

export interface Draft {
  text: string;
  buttons?: { label: string; action: Action }[];
  subject?: Subject;
}

/** The start of a secret that a summary has cut short would pass the masker. */
export const withoutCutWord = (summary: string): string => summary.replace(/(?<![!-~])[!-~]+…$/, '…');

/** A button has room for little, so the text has each choice in full. */
function numbered(
  choices: { number: number; label: string; note?: string; action: Action }[],
): Required<Omit<Draft, 'subject'>> {
  return {
    text: choices
      .map(({ number, label, note }) => `${number}. ${label}${note ? `: ${note}` : ''}`)
      .join('\n'),
    buttons: choices.map(({ number, label, action }) => ({
      label: oneLine(`${number}. ${label}`, LABEL_LENGTH),
      action,
    })),
  };
}

function diffText({ path, note, lines }: FileDiff): string {
  const rows = lines.map(({ sign, text }) => (sign === '@' ? `@@ ${text}`.trim() : sign + text));
  return [note ? `${path} (${note})` : path, ...rows].join('\n');
}

function permission(title: string, question: PendingQuestion, diffs: FileDiff[] | undefined): Draft {
  const { summary, detail, otherInput, tool } = question;
  const isCommand = !diffs && !!detail && summary.startsWith('Run ');
  const body = diffs?.map(diffText).join('\n\n') ?? (detail === summary ? undefined : detail);
  return {
    text: paragraphs(
      isCommand ? `${title} wants to run:` : `${title} asks for permission: ${withoutCutWord(summary)}`,
      isCommand && detail === summary ? summary.slice('Run '.length) : body,
      otherInput && `With these arguments to ${tool}:\n${otherInput}`,
    ),
    buttons: [
      { label: 'Approve', action: { kind: 'approve', always: false } },
      { label: 'Deny', action: { kind: 'deny' } },
    ],
  };
}

function choice(title: string, question: PendingQuestion): Draft {
  const { kind, summary, detail, descriptions, takesWords } = question;
  const notes = new Map(Object.entries(descriptions ?? {}));
  const { text, buttons } = numbered(
    choicesOf(question).map(({ label, number }) => ({
      number,
      label,
      note: notes.get(label),
      action: { kind: 'option', number },
    })),
  );
  const hint = takesWords
    ? 'To answer in words, reply to this message.'
    : !text && 'Answer it in its terminal.';
  const isOwnHeading = kind === 'question' || detail === summary;
  return {
    text: paragraphs(
      `${title} asks:`,
      detail && !isOwnHeading && withoutCutWord(summary),
      detail || withoutCutWord(summary),
      text,
      hint,
    ),
    buttons,
    subject: { takesWords },
  };
}

/** A request can be answered only where all of it is shown. */
function request({ item: { title, summary }, question, diffs }: ItemDetail): Draft {
  const whole =
    question &&
    !question.isPartial &&
    (question.kind === 'permission' ? permission(title, question, diffs) : choice(title, question));
  const text = whole && withHiddenShown(whole.text.replaceAll('\r\n', '\n'));
  if (whole && text && text.length <= MAX_REQUEST_LENGTH && (whole.buttons?.length ?? 0) <= MAX_BUTTONS)
    return { ...whole, text, subject: { ...whole.subject, questionId: question.id } };
  const cause = whole ? 'It is too long to show here' : 'Only its terminal shows all of it';
  return {
    text: paragraphs(
      `${title} needs you: ${withHiddenShown(withoutCutWord(summary))}`,
      `${cause}, so answer it in Muster.`,
    ),
  };
}

function escalated({ item, escalation, canReply }: ItemDetail): Draft {
  const choices = (canReply && escalation?.choices) || [];
  const heading = paragraphs(item.title, escalation?.text);
  if (choices.length === 0) {
    return {
      text: paragraphs(heading, canReply && 'To answer, reply to this message.'),
      buttons: [{ label: 'Dismiss', action: { kind: 'dismiss' } }],
      subject: { takesWords: canReply },
    };
  }
  const listed = numbered(
    choices.map((label, index) => ({ number: index + 1, label, action: { kind: 'choice', choice: label } })),
  );
  const fit = choices.every((label) => oneLine(label, LABEL_LENGTH) === label);
  // A choice may be consent to a command.
  const text = withHiddenShown(paragraphs(heading, !fit && listed.text));
  if (text.length > MAX_REQUEST_LENGTH || choices.length > MAX_BUTTONS)
    return { text: paragraphs(text, 'That is too long to decide here, so answer it in Muster.') };
  const buttons = listed.buttons.map((button, index) => ({
    ...button,
    label: (fit && choices[index]) || button.label,
  }));
  return { text, buttons, subject: { takesWords: true } };
}

/** An item of the inbox, as a chat shows it. */
export function compose(detail: ItemDetail): Draft {
  const { item, reply, completion, output } = detail;
  if (item.kind === 'escalation') return escalated(detail);
  if (item.kind === 'failure') {
    const buttons: Draft['buttons'] = [{ label: 'Retry', action: { kind: 'retry' } }];
    return { text: paragraphs(`${item.title} failed: ${withoutCutWord(item.summary)}`, output), buttons };
  }
  if (item.kind !== 'finished') return request(detail);
  const verb = !completion ? 'replied' : completion.status === 'ok' ? 'is done' : 'could not finish';
  return { text: paragraphs(`${item.title} ${verb}: ${completion?.summary ?? ''}`.trim(), reply) };
}
