import type { FileDiff } from '../../../shared/edit.ts';
import {
  type DoNotDisturb,
  type InboxItem,
  isSetAside,
  type ItemDetail,
  withHiddenShown,
} from '../../../shared/inbox.ts';
import { sessionRef } from '../../inputs.ts';
import { type Cell, table } from '../../output/table.ts';
import { type Color, paint, plain, plainLines } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const itemArgument = {
  help: "a session, or an item's id, which is refused once the session has moved on",
  names: 'session',
} as const;

const LOOKS: Record<InboxItem['kind'], [shape: string, color: Color]> = {
  permission: ['◆', 'yellow'],
  question: ['◆', 'yellow'],
  dialog: ['◆', 'yellow'],
  escalation: ['⚑', 'yellow'],
  failure: ['✕', 'red'],
  finished: ['◐', 'blue'],
};

const isoTime = (at: number | undefined): string | null =>
  at === undefined ? null : new Date(at).toISOString();

export const localTime = (at: number): string =>
  new Date(at).toLocaleString('en-GB', {
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });

export function itemJson({
  id,
  kind,
  sessionId,
  origin,
  title,
  summary,
  at,
  snoozedUntil,
  isMuted,
}: InboxItem): object {
  return {
    id,
    kind,
    session_id: sessionId ?? null,
    origin,
    title,
    summary,
    since: isoTime(at),
    snoozed_until: isoTime(snoozedUntil),
    muted: !!isMuted,
  };
}

export function quietJson(state: DoNotDisturb | null): object {
  return { do_not_disturb: !!state, until: isoTime(state?.until) };
}

export function quietText(state: DoNotDisturb | null): string {
  return `Do not disturb is ${state ? 'on' : 'off'}${state?.until ? ` until ${localTime(state.until)}` : ''}.`;
}

function rowOf({ id, kind, title, summary, snoozedUntil, isMuted }: InboxItem): Cell[] {
  const [shape, color] = LOOKS[kind];
  const aside = isMuted ? '(muted) ' : snoozedUntil ? `(snoozed until ${localTime(snoozedUntil)}) ` : '';
  return [{ text: `${shape} ${kind}`, color }, title, aside + summary, { text: id, color: 'dim' }];
}

export const listInbox = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List what needs you, most urgent first',
  details: '"muster inbox" alone does the same.',
  flags: { all: { short: 'a', help: 'include what is snoozed or muted' } },
  quiet: 'their ids',
  examples: ['muster inbox', 'muster inbox list --all --json'],
  async run({ all }, { call }) {
    const { items, doNotDisturb } = await call('inbox.list', {});
    const listed = items.filter((item) => all || !isSetAside(item));
    const aside = items.length - listed.length;
    const header = ['NEEDS', 'SESSION', 'WHAT', 'ID'];
    const lines = (): (string | false)[] => [
      listed.length > 0 ? table(listed.map(rowOf), { header, shrinkable: [1, 2] }) : 'Nothing needs you.',
      aside > 0 && `${aside} more snoozed or muted. Pass --all to see them.`,
      !!doNotDisturb && quietText(doNotDisturb),
    ];
    return {
      json: () => listed.map(itemJson),
      text: () => lines().filter(Boolean).join('\n'),
      quiet: listed.map(({ id }) => id).join('\n'),
    };
  },
});

function diffText({ path, note, lines }: FileDiff): string {
  const body = lines.map(({ sign, text }) =>
    sign === '@'
      ? paint('dim', `@@ ${withHiddenShown(text)}`.trim())
      : paint(sign === ' ' ? undefined : sign === '+' ? 'green' : 'red', sign + withHiddenShown(text)),
  );
  return [plain(note ? `${path} (${note})` : path), ...body].join('\n');
}

function detailText({ item, question, escalation, diffs, reply, failure, output }: ItemDetail): string {
  const asked = diffs?.map(diffText) ?? [
    withHiddenShown(escalation?.text ?? question?.detail ?? question?.summary ?? ''),
  ];
  const options = (escalation?.choices ?? question?.options)?.map(
    (label, index) => `${index + 1}. ${plain(label)}`,
  );
  return [
    `${plain(item.title)}: ${item.kind}${question ? `, request ${question.id}` : ''}`,
    ...asked,
    withHiddenShown(question?.otherInput ?? ''),
    question?.isPartial && 'This is only a part of it. Its terminal shows the rest.',
    options?.join('\n'),
    plainLines(failure?.message ?? reply ?? '') || (!question && !escalation && plain(item.summary)),
    plainLines(output ?? ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const showItem = verb({
  name: 'show',
  summary: 'Print the whole request, diff, escalation, reply or failure',
  details: 'Answer with "muster session approve", "deny", "answer" or "send", or with "muster inbox reply".',
  arguments: { item: itemArgument },
  examples: ['muster inbox show api'],
  async run({ item }, { call }) {
    const detail = await call('inbox.get', { item: sessionRef(item) });
    const { question, escalation, diffs, reply, completion, failure, output } = detail;
    return {
      json: () => ({
        ...itemJson(detail.item),
        text: escalation?.text,
        choices: escalation?.choices,
        question,
        diffs,
        reply,
        completion,
        failure,
        output,
      }),
      text: () => detailText(detail),
    };
  },
});
