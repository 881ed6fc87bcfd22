import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { UsageGrouping, UsageReport } from '../../../shared/usage.ts';
import { Button } from '../../ui/button.tsx';
import { FormError } from '../../ui/form.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { PageFrame } from '../pages/page-frame.tsx';
import { DayChart, RankChart, Swatch } from './chart.tsx';
import { MEASURES, seriesOf } from './series.ts';
import { Limits, Totals } from './summary.tsx';
import { UsageTable } from './usage-table.tsx';
import { useReport } from './use-report.ts';

const RANGES = [
  [1, 'Today'],
  [7, '7 days'],
  [30, '30 days'],
  [90, '90 days'],
] as const;
const GROUPINGS = [
  ['day', 'By day'],
  ['agent', 'By agent'],
  ['session', 'By session'],
] as const;
const MEASURE_LABELS = [
  ['all', 'All tokens'],
  ['fresh', 'Without cache reads'],
] as const;

/** Kept while the page is closed. */
const useChoices = create<{ days: number; by: UsageGrouping }>(() => ({ days: 30, by: 'day' }));

function Breakdown({ report }: { report: UsageReport }): ReactNode {
  const by = useChoices((choices) => choices.by);
  const [measure, setMeasure] = useState<keyof typeof MEASURES>('all');
  const series = seriesOf(report);
  const Chart = by === 'day' ? DayChart : RankChart;
  return (
    <>
      <div className="-mx-2 -mb-2 flex flex-wrap justify-between gap-2">
        <Segmented
          label="Grouping"
          value={by}
          options={GROUPINGS}
          onChange={(chosen) => useChoices.setState({ by: chosen })}
        />
        <Segmented
          label="What the chart shows"
          value={measure}
          options={MEASURE_LABELS}
          onChange={setMeasure}
        />
      </div>
      <div
        role="img"
        aria-label={`A chart of tokens by ${by}. The table below has its numbers.`}
        className="flex flex-col gap-3"
      >
        <Chart rows={report.rows[by]} series={series} measure={MEASURES[measure]} />
        <div className="flex flex-wrap justify-center gap-x-4 text-sm text-muted">
          {series.map(({ tool, label, colour }) => (
            <span key={tool} className="flex items-center gap-1.5">
              <Swatch colour={colour} /> {label}
            </span>
          ))}
        </div>
      </div>
      <UsageTable key={by} report={report} by={by} />
    </>
  );
}

function Content({ report }: { report: UsageReport | undefined }): ReactNode {
  const reading = <Notice title="Reading the transcripts…" text="The figures show as they come in." />;
  if (!report) return reading;
  const none = (
    <Notice
      title="No tokens in this period"
      text="Choose a longer one, or give an agent a task. Conversations outside Muster count too."
    />
  );
  const isEmpty = report.total.responses === 0;
  return (
    <div className="mx-auto flex min-h-full max-w-5xl flex-col gap-6 p-5">
      {!isEmpty && <Totals report={report} />}
      <Limits accounts={report.limits} />
      {isEmpty ? (
        <div className="my-auto">{report.isPartial ? reading : none}</div>
      ) : (
        <Breakdown report={report} />
      )}
    </div>
  );
}

export function UsagePage(): ReactNode {
  const days = useChoices((choices) => choices.days);
  const { report, error, retry } = useReport(days);
  const controls = (
    <>
      <span role="status" className="min-w-0 flex-1 truncate text-sm text-faint">
        {report?.isPartial && 'Still reading transcripts…'}
      </span>
      <Segmented
        label="Period"
        value={days}
        options={RANGES}
        onChange={(chosen) => useChoices.setState({ days: chosen })}
      />
    </>
  );
  return (
    <PageFrame title="Usage" controls={controls}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <div
        data-autofocus
        tabIndex={0}
        role="group"
        aria-label="Figures"
        className="min-h-0 flex-1 overflow-auto outline-none"
      >
        {error ? (
          <Notice title="Usage cannot be read" text={error}>
            <Button onClick={retry}>Try again</Button>
          </Notice>
        ) : (
          <Content report={report} />
        )}
      </div>
      <FormError
        message={report?.problems.map((problem) => `Tokens may be missing: ${problem}`).join('\n')}
      />
    </PageFrame>
  );
}
