import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { formatCount, formatTokens, type UsageRow } from '../../../shared/usage.ts';
import { dayLabel, type Measure, type Series, ticksUpTo } from './series.ts';

const MAX_DAY_LABELS = 7;
const MAX_BARS = 10;

interface ChartProps {
  rows: UsageRow[];
  series: Series[];
  measure: Measure;
}

const share = (part: number, whole: number): string => `${(100 * part) / (whole || 1)}%`;

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

/** One part for each agent, in a box that lays them out. */
function Parts({ row, series, measure }: Omit<ChartProps, 'rows'> & { row: UsageRow }): ReactNode {
  return series.map(({ tool, colour }) => {
    const tokens = row.byTool[tool];
    return tokens && <div key={tool} style={{ flex: `${measure(tokens)} 0 0`, background: colour }} />;
  });
}

function DayTip({
  row,
  series,
  measure,
  isLeft,
}: Omit<ChartProps, 'rows'> & { row: UsageRow; isLeft: boolean }): ReactNode {
  return (
    <div
      className={clsx(
        'popup pointer-events-none absolute top-0 z-10 w-52 px-2.5 py-2 text-sm/5',
        isLeft ? 'right-full mr-1' : 'left-full ml-1',
      )}
    >
      <div className="flex justify-between font-medium">
        {dayLabel(row.key, true)} <span className="tabular-nums">{formatCount(measure(row))}</span>
      </div>
      {series.map(({ tool, label, colour }) => {
        const tokens = row.byTool[tool];
        return (
          tokens && (
            <div key={tool} className="flex items-center gap-1.5 text-muted">
              <Swatch colour={colour} /> {label}
              <span className="ml-auto tabular-nums">{formatCount(measure(tokens))}</span>
            </div>
          )
        );
      })}
    </div>
  );
}

/** A column for each day, stacked by agent. */
export function DayChart({ rows, series, measure }: ChartProps): ReactNode {
  const [hovered, setHovered] = useState<string>();
  const ticks = ticksUpTo(Math.max(...rows.map(measure)));
  const top = ticks.at(-1) ?? 1;
  const labelEvery = Math.ceil(rows.length / MAX_DAY_LABELS);
  return (
    <div className="relative mt-2 mr-3 mb-6 ml-11 h-48 text-xs text-faint tabular-nums">
      {ticks.map((tick) => (
        <div key={tick} className="absolute inset-x-0 border-t" style={{ bottom: share(tick, top) }}>
          <span className="absolute right-full mr-2 -translate-y-1/2">{formatTokens(tick)}</span>
        </div>
      ))}
      <div className="relative flex h-full" onPointerLeave={() => setHovered(undefined)}>
        {rows.map((row, index) => (
          <div
            key={row.key}
            className="relative flex min-w-0 flex-1 items-end justify-center hover:bg-hover"
            onPointerEnter={() => setHovered(row.key)}
          >
            <div
              data-bar={row.key}
              className={clsx(
                'flex w-3/4 max-w-14 flex-col-reverse gap-px overflow-hidden rounded-t-xs',
                row.responses > 0 && 'min-h-0.5',
              )}
              style={{ height: share(measure(row), top) }}
            >
              <Parts row={row} series={series} measure={measure} />
            </div>
            {(rows.length - 1 - index) % labelEvery === 0 && (
              <span className="absolute top-full mt-1.5 whitespace-nowrap">{dayLabel(row.key)}</span>
            )}
            {hovered === row.key && (
              <DayTip row={row} series={series} measure={measure} isLeft={index >= rows.length / 2} />
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

/** A bar for each of the largest rows. */
export function RankChart({ rows, series, measure }: ChartProps): ReactNode {
  const largest = rows.toSorted((a, b) => measure(b) - measure(a)).slice(0, MAX_BARS);
  const most = Math.max(...largest.map(measure));
  return (
    <div className="grid grid-cols-[fit-content(35%)_1fr] items-center gap-x-3 gap-y-2 text-sm">
      {largest.map((row) => (
        <div key={row.key} className="contents">
          <span title={row.label} className="truncate text-muted">
            {row.label}
          </span>
          <div className="mr-12 flex items-center gap-2">
            <div
              data-bar={row.key}
              className="flex h-4 min-w-0.5 shrink-0 gap-px overflow-hidden rounded-r-xs"
              style={{ width: share(measure(row), most) }}
            >
              <Parts row={row} series={series} measure={measure} />
            </div>
            <span className="text-xs text-faint tabular-nums">{formatTokens(measure(row))}</span>
          </div>
        </div>
      ))}
    </div>
  );
}
