import { type Tokens, totalTokens, type UsageReport } from '../../../shared/usage.ts';

const COLOURS = 5;

/** An agent, as the chart shows it. */
export interface Series {
  tool: string;
  label: string;
  colour: string;
}

export const MEASURES = {
  all: totalTokens,
  fresh: (tokens: Tokens): number => totalTokens(tokens) - tokens.cacheRead,
};

export type Measure = (tokens: Tokens) => number;

/** The agents that were used. Each keeps its colour whatever the others did. */
export function seriesOf({ tools, rows }: UsageReport): Series[] {
  return tools.flatMap((tool, index) => {
    const label = rows.agent.find(({ key }) => key === tool)?.label;
    return label ? { tool, label, colour: `var(--color-series-${(index % COLOURS) + 1})` } : [];
  });
}

export function dayLabel(date: string, withWeekday = false): string {
  const weekday = withWeekday ? 'short' : undefined;
  return new Date(`${date}T12:00`).toLocaleDateString(undefined, { weekday, month: 'short', day: 'numeric' });
}

/** Round figures from 0 to just past `most`, for an axis. */
export function ticksUpTo(most: number): number[] {
  const rough = Math.max(most / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, index) => index * step);
}
