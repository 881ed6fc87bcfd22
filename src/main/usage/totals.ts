import {
  type Day,
  type Spending,
  TOKEN_KINDS,
  type TokenKind,
  type Tokens,
  totalTokens,
  type UsageReport,
  type UsageRow,
} from '../../shared/usage.ts';
import { AGENTS } from '../agents/tools.ts';
import type { Prices } from '../config/sections/costs.ts';
import type { Spent } from '../history/reader/spent.ts';
import type { SessionRecord } from '../registry/records.ts';

const PRICE_KEYS: Record<TokenKind, keyof Prices> = {
  input: 'input_per_mtok',
  output: 'output_per_mtok',
  cacheRead: 'cache_read_per_mtok',
  cacheWrite: 'cache_write_per_mtok',
};

type Costing = Pick<Spending, 'cost' | 'unpricedTokens'>;

/** By the user's prices where they cover all of it, or else by the agent's own figure, or else by what prices there are. */
function costOf(spent: Spent, prices: Prices = {}): Costing {
  const own: Costing = { unpricedTokens: 0 };
  for (const kind of TOKEN_KINDS.filter((used) => spent[used] > 0)) {
    const price = prices[PRICE_KEYS[kind]];
    if (price === undefined) own.unpricedTokens += spent[kind];
    else own.cost = (own.cost ?? 0) + (spent[kind] * price) / 1e6;
  }
  return own.unpricedTokens > 0 && spent.cost !== null ? { cost: spent.cost, unpricedTokens: 0 } : own;
}

const noTokens = (): Tokens => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

function emptyRow(names: Omit<UsageRow, keyof Spending | 'byTool'>): UsageRow {
  return { ...names, ...noTokens(), responses: 0, unpricedTokens: 0, byTool: {} };
}

function add(row: UsageRow, spent: Spent, { cost, unpricedTokens }: Costing): void {
  for (const tokens of [row, (row.byTool[spent.tool] ??= noTokens())])
    for (const kind of TOKEN_KINDS) tokens[kind] += spent[kind];
  row.responses += spent.responses;
  row.unpricedTokens += unpricedTokens;
  if (cost !== undefined) row.cost = (row.cost ?? 0) + cost;
}

/** A conversation belongs to the session that holds it, or else to one that has left it. */
function ownersOf(sessions: SessionRecord[]): Map<string | undefined, SessionRecord> {
  return new Map([
    ...sessions.flatMap((session) => (session.pastConversations ?? []).map((id) => [id, session] as const)),
    ...sessions.map((session) => [session.conversation?.id, session] as const),
  ]);
}

const largestFirst = (rows: Iterable<UsageRow>): UsageRow[] =>
  [...rows].filter(({ responses }) => responses > 0).sort((a, b) => totalTokens(b) - totalTokens(a));

/** Adds up the same responses in each of the three ways. */
export function totalsOf(
  all: Spent[],
  days: Day[],
  sessions: SessionRecord[],
  prices: Record<string, Prices>,
): Pick<UsageReport, 'total' | 'tools' | 'rows' | 'models'> {
  const owners = ownersOf(sessions);
  const total = emptyRow({ key: '', label: 'Total' });
  const byDay = days.map(({ date }) => emptyRow({ key: date, label: date }));
  const byAgent = new Map(AGENTS.map(({ name, label }) => [name, emptyRow({ key: name, label })]));
  const bySession = new Map<string, UsageRow>();
  const models = new Map<string, boolean>();

  function sessionRow({ conversationId, title = 'Deleted conversation' }: Spent): UsageRow {
    const owner = owners.get(conversationId);
    const key = owner?.id ?? conversationId;
    const names = owner
      ? { label: owner.title, sessionId: key }
      : { label: title || 'Untitled conversation', conversationId };
    const row = bySession.get(key) ?? emptyRow({ key, ...names });
    bySession.set(key, row);
    return row;
  }

  for (const spent of all) {
    const costing = costOf(spent, Object.hasOwn(prices, spent.model) ? prices[spent.model] : undefined);
    for (const row of [total, byDay[spent.day], byAgent.get(spent.tool), sessionRow(spent)])
      if (row) add(row, spent, costing);
    models.set(spent.model, models.get(spent.model) || costing.unpricedTokens > 0);
  }
  return {
    total,
    tools: [...byAgent.keys()],
    rows: { day: byDay, agent: largestFirst(byAgent.values()), session: largestFirst(bySession.values()) },
    models: [...models]
      .map(([name, isUnpriced]) => ({ name, isUnpriced }))
      .sort((a, b) => a.name.localeCompare(b.name)),
  };
}
