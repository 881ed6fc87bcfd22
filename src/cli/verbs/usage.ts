import { MusterError } from '../../shared/errors.ts';
import {
  costNote,
  formatCost,
  formatCount,
  isCostPartial,
  lastDays,
  MAX_USAGE_DAYS,
  resetText,
  type Spending,
  TOKEN_KINDS,
  totalTokens,
  USAGE_GROUPINGS,
  type UsageGrouping,
  type UsageReport,
  type UsageRow,
  windowName,
} from '../../shared/usage.ts';
import { oneOf } from '../choice.ts';
import { warn } from '../output/print.ts';
import { table } from '../output/table.ts';
import { plain } from '../output/text.ts';
import { verb } from '../verb.ts';

const DEFAULT_DAYS = 30;
const QUICK_MS = 3000;
const PATIENT_MS = 20_000;

function parseDays(days = `${DEFAULT_DAYS}`): number {
  if (/^[1-9]\d*$/.test(days) && Number(days) <= MAX_USAGE_DAYS) return Number(days);
  throw new MusterError(
    'INVALID_INPUT',
    `--days must be a whole number from 1 to ${MAX_USAGE_DAYS}, not "${days}".`,
  );
}

const spendingJson = (spending: Spending): object => ({
  responses: spending.responses,
  input_tokens: spending.input,
  output_tokens: spending.output,
  cache_read_tokens: spending.cacheRead,
  cache_write_tokens: spending.cacheWrite,
  total_tokens: totalTokens(spending),
  cost_usd: spending.cost === undefined ? null : Number(spending.cost.toFixed(6)),
  cost_is_partial: isCostPartial(spending),
  unpriced_tokens: spending.unpricedTokens,
});

function rowJson(by: UsageGrouping, row: UsageRow): object {
  const { key, label, sessionId = null, conversationId = null, byTool } = row;
  const names = {
    day: { day: key },
    agent: { agent: key },
    session: {
      title: label,
      session_id: sessionId,
      conversation_id: conversationId,
      agents: Object.keys(byTool),
    },
  };
  return { ...names[by], ...spendingJson(row) };
}

function spendingTable(by: UsageGrouping, { rows, total }: UsageReport): string {
  const hasCost = total.cost !== undefined;
  const shown = [
    ...rows[by].filter(({ responses }) => responses > 0),
    { ...total, label: 'Total', byTool: {} },
  ];
  const header = ['INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'TOTAL', ...(hasCost ? ['COST'] : [])];
  const figures = shown.map((row) => [
    ...[...TOKEN_KINDS.map((kind) => row[kind]), totalTokens(row)].map(formatCount),
    ...(hasCost ? [formatCost(row)] : []),
  ]);
  const widths = header.map((title, column) =>
    figures.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), title.length),
  );
  const aligned = (cells: string[] = []): string[] =>
    cells.map((cell, column) => cell.padStart(widths[column] ?? 0));
  const names = (label: string, agents: string): string[] => (by === 'session' ? [label, agents] : [label]);
  return table(
    shown.map((row, index) => [
      ...names(row.label, Object.keys(row.byTool).join(', ')),
      ...aligned(figures[index]),
    ]),
    { header: [...names(by.toUpperCase(), 'AGENT'), ...aligned(header)], shrinkable: [0] },
  );
}

function pricesHint(report: UsageReport): string {
  const note = costNote(report);
  return note ? `${plain(note)} Set them in Settings, or under [costs.pricing.overrides].` : '';
}

function limitsTable({ limits }: UsageReport): string {
  return table(
    limits.flatMap(({ label, folder, windows }) =>
      windows.map((window) => [
        label,
        windowName(window),
        `${Math.round(window.usedPercent)}% used`,
        resetText(window),
        folder,
      ]),
    ),
  );
}

export const usage = verb({
  name: 'usage',
  summary: 'Show tokens by day, agent or session, with cost and rate limits where they are known',
  details:
    'It counts every conversation of the five agents, also those that never ran in Muster. Days are in your time zone.',
  flags: {
    by: { value: 'what', choices: USAGE_GROUPINGS, help: 'day (the default), agent or session' },
    days: { value: 'n', help: `how many days, today included (default ${DEFAULT_DAYS})` },
  },
  quiet: 'the total number of tokens',
  examples: ['muster usage', 'muster usage --by session --days 1', 'muster usage --by agent --json'],
  async run(input, { call, tell }) {
    const by = oneOf('--by', input.by ?? 'day', USAGE_GROUPINGS);
    const days = lastDays(parseDays(input.days));
    const asOf = Date.now();
    let report = await call('usage.report', { days, asOf, patienceMs: QUICK_MS });
    if (report.isPartial) tell('Reading the transcripts. This takes long only the first time.');
    while (report.isPartial) report = await call('usage.report', { days, asOf, patienceMs: PATIENT_MS });
    for (const problem of report.problems) warn(`Tokens may be missing: ${problem}`);
    const none = `No tokens were used since ${days[0]?.date}. Try more --days.`;
    return {
      json: () => ({
        by,
        from: days[0]?.date,
        to: days.at(-1)?.date,
        rows: report.rows[by].map((row) => rowJson(by, row)),
        total: spendingJson(report.total),
        unpriced_models: report.models.filter(({ isUnpriced }) => isUnpriced).map(({ name }) => name),
        rate_limits: report.limits.flatMap(({ tool, folder, windows }) =>
          windows.map(({ minutes, usedPercent, resetsAt }) => ({
            agent: tool,
            folder,
            window_minutes: minutes,
            used_percent: usedPercent,
            resets_at: new Date(resetsAt).toISOString(),
          })),
        ),
      }),
      text: () =>
        [
          report.total.responses > 0 ? spendingTable(by, report) : none,
          pricesHint(report),
          limitsTable(report),
        ]
          .filter(Boolean)
          .join('\n\n'),
      quiet: String(totalTokens(report.total)),
    };
  },
});
