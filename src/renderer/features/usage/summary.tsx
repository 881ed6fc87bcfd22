import type { ReactNode } from 'react';
import {
  type AccountLimits,
  costNote,
  formatCost,
  formatCount,
  formatTokens,
  resetText,
  TOKEN_KINDS,
  totalTokens,
  type UsageReport,
  windowName,
} from '../../../shared/usage.ts';
import { runCommand } from '../commands/run.ts';
import { shortPath } from '../workspace/store.ts';
import { Meter } from './meter.tsx';
import { KIND_LABELS } from './usage-table.tsx';

function Figure({ label, value, title }: { label: string; value: string; title?: string }): ReactNode {
  return (
    <div title={title}>
      <dt className="text-sm text-faint">{label}</dt>
      <dd className="text-lg font-semibold whitespace-nowrap tabular-nums">{value}</dd>
    </div>
  );
}

export function Totals({ report }: { report: UsageReport }): ReactNode {
  const { total } = report;
  const counts = [
    ['Tokens', totalTokens(total)] as const,
    ...TOKEN_KINDS.map((kind) => [KIND_LABELS[kind], total[kind]] as const),
  ];
  const note = costNote(report);
  return (
    <div>
      <dl className="grid grid-cols-3 gap-x-4 gap-y-3 @xl:grid-cols-6">
        {counts.map(([label, count]) => (
          <Figure key={label} label={label} value={formatTokens(count)} title={formatCount(count)} />
        ))}
        {total.cost !== undefined && (
          <Figure label={note ? 'Partial cost' : 'Cost'} value={formatCost(total)} />
        )}
      </dl>
      {note && (
        <p className="mt-2 text-sm/6 wrap-anywhere text-faint">
          {note}{' '}
          <button
            type="button"
            className="rounded-xs text-ink underline underline-offset-2"
            onClick={() => runCommand('usage.prices')}
          >
            Set prices
          </button>
        </p>
      )}
    </div>
  );
}

export function Limits({ accounts }: { accounts: AccountLimits[] }): ReactNode {
  if (accounts.length === 0) return null;
  const hasSeveral = (tool: string): boolean => accounts.filter((other) => other.tool === tool).length > 1;
  return (
    <section
      aria-label="Rate limits"
      className="grid grid-cols-[repeat(auto-fit,minmax(min(19rem,100%),1fr))] gap-3"
    >
      {accounts.map(({ tool, label, folder, windows }) => (
        <div key={`${tool} ${folder}`} className="min-w-0 rounded-lg border bg-chrome/50 px-3 py-2.5 text-sm">
          <h2 className="truncate font-medium">
            {label} {hasSeveral(tool) && <span className="font-normal text-faint">{shortPath(folder)}</span>}
          </h2>
          {windows.map((window) => (
            <div key={window.minutes} className="mt-2">
              <div className="mb-1 flex gap-2 whitespace-nowrap">
                <span className="text-muted">{windowName(window)}</span>
                <span className="truncate text-faint">{resetText(window)}</span>
                <span className="ml-auto">{Math.round(window.usedPercent)}%</span>
              </div>
              <Meter
                label={`${label} ${windowName(window)}`}
                percent={window.usedPercent}
                className="h-1.5"
              />
            </div>
          ))}
        </div>
      ))}
    </section>
  );
}
