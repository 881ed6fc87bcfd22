import { type ReactNode, useState } from 'react';
import {
  formatCost,
  formatCount,
  isCostPartial,
  type Spending,
  TOKEN_KINDS,
  totalTokens,
  type UsageGrouping,
  type UsageReport,
  type UsageRow,
} from '../../../shared/usage.ts';
import { Button } from '../../ui/button.tsx';
import { showSession } from '../layout/store.ts';
import { getSession } from '../workspace/store.ts';
import { dayLabel } from './series.ts';

const PAGE_ROWS = 100;
const HEADINGS = { day: 'Day', agent: 'Agent', session: 'Session' };
const FIGURE = 'h-8 pl-2.5 @2xl:pl-4 text-right whitespace-nowrap';

export const KIND_LABELS = {
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
};

function Figures({ spending, hasCost }: { spending: Spending; hasCost: boolean }): ReactNode {
  return (
    <>
      {TOKEN_KINDS.map((kind) => (
        <td key={kind} className={`${FIGURE} text-muted`}>
          {formatCount(spending[kind])}
        </td>
      ))}
      <td className={FIGURE}>{formatCount(totalTokens(spending))}</td>
      {hasCost && (
        <td
          className={FIGURE}
          title={
            isCostPartial(spending)
              ? `Without ${formatCount(spending.unpricedTokens)} tokens that have no price`
              : undefined
          }
        >
          {formatCost(spending)}
        </td>
      )}
    </>
  );
}

function SessionName({ row: { sessionId, label, byTool } }: { row: UsageRow }): ReactNode {
  return (
    <span title={label} className="flex items-baseline gap-2">
      {sessionId && getSession(sessionId) ? (
        <button
          type="button"
          className="h-6 truncate rounded-xs font-medium hover:underline"
          onClick={() => showSession(sessionId)}
        >
          {label}
        </button>
      ) : (
        <span className="truncate text-muted">{label}</span>
      )}
      <span className="shrink-0 text-xs text-faint @max-2xl:hidden">{Object.keys(byTool).join(', ')}</span>
    </span>
  );
}

/** The chart's numbers, exactly. */
export function UsageTable({ report, by }: { report: UsageReport; by: UsageGrouping }): ReactNode {
  const [shown, setShown] = useState(PAGE_ROWS);
  const used = report.rows[by].filter(({ responses }) => responses > 0);
  const rows = by === 'day' ? used.toReversed() : used;
  const hasCost = report.total.cost !== undefined;
  return (
    <div>
      <table aria-label={`Tokens by ${by}`} className="w-full text-sm tabular-nums select-text">
        <thead className="text-faint">
          <tr className="border-b">
            <th scope="col" className="w-2/5 min-w-24 text-left font-medium">
              {HEADINGS[by]}
            </th>
            {[...Object.values(KIND_LABELS), 'Total', ...(hasCost ? ['Cost'] : [])].map((heading) => (
              <th key={heading} scope="col" className={`${FIGURE} font-medium`}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr key={row.key} className="border-b hover:bg-hover">
              <th scope="row" className="max-w-0 text-left font-normal whitespace-nowrap">
                {by === 'session' ? (
                  <SessionName row={row} />
                ) : by === 'day' ? (
                  dayLabel(row.key, true)
                ) : (
                  row.label
                )}
              </th>
              <Figures spending={row} hasCost={hasCost} />
            </tr>
          ))}
        </tbody>
        <tfoot className="font-medium">
          <tr>
            <th scope="row" className="text-left font-medium">
              Total
            </th>
            <Figures spending={report.total} hasCost={hasCost} />
          </tr>
        </tfoot>
      </table>
      {rows.length > shown && (
        <Button className="mt-2" onClick={() => setShown(shown + PAGE_ROWS)}>
          Show more ({formatCount(rows.length - shown)} left)
        </Button>
      )}
    </div>
  );
}
