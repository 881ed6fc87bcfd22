export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
export const USAGE_GROUPINGS = ['day', 'agent', 'session'] as const;
export const MAX_USAGE_DAYS = 366;

export type TokenKind = (typeof TOKEN_KINDS)[number];
export type UsageGrouping = (typeof USAGE_GROUPINGS)[number];
/** The four do not overlap. */
export type Tokens = Record<TokenKind, number>;

export interface Spending extends Tokens {
  responses: number;
  /** In US dollars. Absent when the cost of none of it is known. */
  cost?: number;
  /** The tokens that `cost` leaves out. */
  unpricedTokens: number;
}

export interface UsageRow extends Spending {
  key: string;
  /** The day as YYYY-MM-DD, the agent's label, or the title of the session or conversation. */
  label: string;
  /** Set for a session that Muster still has. */
  sessionId?: string;
  /** Set for a conversation that belongs to no such session. */
  conversationId?: string;
  byTool: Record<string, Tokens>;
}

/** One of an account's rate limits. */
export interface LimitWindow {
  minutes: number;
  usedPercent: number;
  resetsAt: number;
}

export interface AccountLimits {
  tool: string;
  label: string;
  /** The agent's data folder, which tells its accounts apart. */
  folder: string;
  windows: LimitWindow[];
}

export interface UsageReport {
  total: Spending;
  /** Every agent that could be in it, always in one order. */
  tools: string[];
  /** Every day, oldest first. Agents and sessions with the most tokens come first. */
  rows: Record<UsageGrouping, UsageRow[]>;
  /** The models that were used, and whether some of their tokens have no known cost. */
  models: { name: string; isUnpriced: boolean }[];
  limits: AccountLimits[];
  /** Some transcripts have yet to be read. */
  isPartial: boolean;
  /** Why some could not be. */
  problems: string[];
}

export interface ContextFill {
  tokens: number;
  /** Only where the agent reports it. */
  size?: number;
  /** What the agent says that this run has cost, in US dollars. */
  cost?: number;
  limits: LimitWindow[];
}

export interface Day {
  date: string;
  start: number;
}

/** Today and the days before it in the caller's own time zone, oldest first. */
export function lastDays(count: number, now = new Date()): Day[] {
  return Array.from({ length: count }, (_, index) => {
    const day = new Date(now.getFullYear(), now.getMonth(), now.getDate() - (count - 1 - index));
    const parts = [day.getFullYear(), day.getMonth() + 1, day.getDate()];
    return { date: parts.map((part) => `${part}`.padStart(2, '0')).join('-'), start: day.getTime() };
  });
}

export const totalTokens = (tokens: Tokens): number =>
  TOKEN_KINDS.reduce((sum, kind) => sum + tokens[kind], 0);

export const isCostPartial = ({ cost, unpricedTokens }: Spending): boolean =>
  cost !== undefined && unpricedTokens > 0;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export const formatTokens = (count: number): string =>
  count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export function formatDollars(dollars: number): string {
  const digits = dollars > 0 && dollars < 0.01 ? 4 : 2;
  return `$${dollars.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function formatCost(spending: Spending): string {
  if (spending.cost === undefined) return '–';
  return `${isCostPartial(spending) ? '≥ ' : ''}${formatDollars(spending.cost)}`;
}

/** Why the cost is missing or partial, if it is. */
export function costNote({ total, models }: UsageReport): string | undefined {
  if (total.unpricedTokens === 0) return undefined;
  const names = models.filter(({ isUnpriced }) => isUnpriced).map(({ name }) => name || 'an unnamed model');
  const lead = total.cost === undefined ? 'No cost is shown' : '≥ marks a partial cost';
  return `${lead}: prices are missing for ${names.join(', ')}.`;
}

export function windowName({ minutes }: LimitWindow): string {
  if (minutes % (24 * 60) === 0) return `${minutes / (24 * 60)}-day limit`;
  return minutes % 60 === 0 ? `${minutes / 60}-hour limit` : `${minutes}-minute limit`;
}

export function resetText({ resetsAt }: LimitWindow): string {
  const day =
    new Date(resetsAt).toDateString() === new Date().toDateString()
      ? {}
      : ({ weekday: 'short', month: 'short', day: 'numeric' } as const);
  return `resets ${new Date(resetsAt).toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' })}`;
}

export function describeContext({ tokens, size, cost, limits }: ContextFill): string {
  const lines = [
    size
      ? `Context: ${formatCount(tokens)} of ${formatCount(size)} tokens`
      : `Context: ${formatCount(tokens)} tokens. The agent does not report how many fit`,
    ...limits.map(
      (window) => `${windowName(window)}: ${Math.round(window.usedPercent)}%, ${resetText(window)}`,
    ),
    ...(cost ? [`The agent's own estimate for this session: ${formatDollars(cost)}`] : []),
  ];
  return lines.join('\n');
}
