import {
  type Automation,
  AUTOMATION_KINDS,
  type AutomationKind,
  type TimelineEntry,
} from '../../shared/automation.ts';
import type { Call } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { oneOf } from '../choice.ts';
import type { NameKind } from '../completion/names.ts';
import { timestamp } from '../output/session-json.ts';
import { type Cell, fieldTable, table } from '../output/table.ts';
import { type Color, done, paint, plain, plainLines } from '../output/text.ts';
import { type Family, type Report, type Verb, verb } from '../verb.ts';
import { localTime } from './inbox/read.ts';

const SHOWN_ENTRIES = 20;

const LOOKS: Record<Automation['state'], [shape: string, color: Color]> = {
  active: ['●', 'green'],
  trouble: ['▲', 'red'],
  paused: ['○', 'dim'],
  done: ['✓', 'blue'],
  stopped: ['■', 'dim'],
};

const nameArgument = {
  help: 'its name or id, or KIND/NAME where two kinds share one',
  names: 'automation',
} as const;

const stateCell = ({ state }: Automation): Cell => ({
  text: `${LOOKS[state][0]} ${state}`,
  color: LOOKS[state][1],
});

function automationJson({ kind, id, name, state, summary, facts, sessionId }: Automation): object {
  return { kind, id, name, state, summary, facts, session_id: sessionId ?? null };
}

async function find(call: Call, given: string): Promise<Automation> {
  const all = await call('automation.list', {});
  const by = (field: 'id' | 'name'): Automation[] =>
    all.filter((one) => [one[field], `${one.kind}/${one[field]}`].includes(given));
  const found = [...new Set([...by('id'), ...by('name')])];
  const [first] = found;
  if (!first)
    throw new MusterError('NOT_FOUND', `There is no automation "${given}". See "muster automation list".`);
  if (found.length === 1) return first;
  const names = found.map(({ kind, id }) => `${kind}/${id}`).join(', ');
  throw new MusterError('AMBIGUOUS', `"${given}" could be any of ${names}. Name one of those.`);
}

function entryText({ at, event, detail }: TimelineEntry): string {
  const rest = plainLines(detail).trim().replaceAll('\n', '\n    ');
  return `${paint('dim', localTime(at))}  ${plain(event)}${rest && `: ${rest}`}`;
}

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List conductors, goals, schedules, watchers and chats',
  flags: { kind: { value: 'kind', choices: AUTOMATION_KINDS, help: 'only those of one kind' } },
  quiet: 'each as KIND/ID',
  examples: ['muster automation', 'muster automation list --kind goal --json'],
  async run({ kind }, { call }) {
    if (kind !== undefined) oneOf('--kind', kind, AUTOMATION_KINDS);
    const all = (await call('automation.list', {})).filter((one) => !kind || one.kind === kind);
    const rows = all.map((one) => [stateCell(one), one.kind, one.name, one.summary]);
    return {
      json: () => all.map(automationJson),
      text: () =>
        all.length > 0
          ? table(rows, { header: ['STATE', 'KIND', 'NAME', 'WHAT'], shrinkable: [2, 3] })
          : 'Nothing runs unattended. See "muster conductor", "goal", "schedule" and "watcher".',
      quiet: all.map((one) => `${one.kind}/${one.id}`).join('\n'),
    };
  },
});

export async function automationReport(call: Call, name: string, isWhole?: boolean): Promise<Report> {
  const found = await find(call, name);
  const { kind, id } = found;
  const timeline = await call('automation.timeline', { kind, id });
  const shown = isWhole ? timeline : timeline.slice(-SHOWN_ENTRIES);
  const earlier = timeline.length - shown.length;
  return {
    json: () => ({
      ...automationJson(found),
      timeline: timeline.map(({ at, event, detail }) => ({ timestamp: timestamp(at), event, detail })),
    }),
    text: () =>
      [
        fieldTable({
          Name: found.name,
          Kind: kind,
          State: stateCell(found),
          Now: found.summary,
          ...found.facts,
        }),
        earlier > 0 && `${earlier} earlier. Pass --all to see them.`,
        shown.map(entryText).join('\n'),
      ]
        .filter(Boolean)
        .join('\n\n'),
  };
}

export const wholeTimelineFlag = {
  short: 'a',
  help: `the whole timeline, and not the last ${SHOWN_ENTRIES} entries`,
};

const show = verb({
  name: 'show',
  summary: "Print an automation's settings and timeline",
  arguments: { name: nameArgument },
  flags: { all: wholeTimelineFlag },
  examples: ['muster automation show nightly'],
  run: ({ name, all }, { call }) => automationReport(call, name, all),
});

/** With `only`, the verb is for that kind's own family. */
export function control(
  action: 'pause' | 'resume' | 'stop',
  summary: string,
  only?: AutomationKind & NameKind,
): Verb {
  return verb({
    name: action,
    summary,
    arguments: { name: only ? { help: 'its name or id', names: only } : nameArgument },
    examples: [`muster ${only ?? 'automation'} ${action} nightly`],
    async run({ name }, { call }) {
      const before = await find(call, only ? `${only}/${name}` : name);
      const { kind, id } = before;
      await call(`automation.${action}`, { kind, id });
      const all = await call('automation.list', {});
      const now = all.find((one) => one.kind === kind && one.id === id) ?? { ...before, state: 'stopped' };
      const state = now.state === 'trouble' ? `in trouble: ${now.summary}` : now.state;
      return done(`The ${kind} "${now.name}" is ${state}.`, automationJson(now));
    },
  });
}

export const automation: Family = {
  name: 'automation',
  summary: 'See, pause and stop what runs unattended',
  byDefault: list.name,
  verbs: [
    list,
    show,
    control('pause', 'Hold an automation until it is resumed'),
    control('resume', 'Let an automation go on'),
    control('stop', 'End an automation'),
  ],
};
