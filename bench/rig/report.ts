export interface Row {
  name: string;
  unit: 'ms' | '%' | 'MB';
  figure: number;
  /** Measured in the same run. */
  floor: number;
  /** For tmux. Orca's figure is a recorded one: the low end of its range. */
  target: { times: number; orca?: number };
}

/** The pty host may take this many times what tmux may. */
const PTY_ALLOWANCE = 2;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function timed(job: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await job();
  return performance.now() - began;
}

export async function repeat<Value>(
  count: number,
  measure: (index: number) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  while (values.length < count) values.push(await measure(values.length));
  return values;
}

function cells({ name, host, unit, figure, floor, target }: Row & { host: string }): string[] {
  const amount = (value: number): string =>
    `${value >= 100 ? Math.round(value) : value.toPrecision(2)} ${unit}`;
  const ratio = figure / (target.orca ?? floor);
  const allowed = target.times * (host === 'pty' ? PTY_ALLOWANCE : 1);
  const basis = target.orca ? `Orca's ${amount(target.orca)}` : 'floor';
  return [
    name,
    host,
    amount(figure),
    amount(floor),
    `${ratio.toFixed(2)} x ${basis}`,
    `${allowed} x`,
    ratio <= allowed ? 'met' : 'missed',
  ];
}

/** A Markdown table. */
export function formatRows(rows: (Row & { host: string })[]): string {
  const header = ['Row', 'Host', 'Figure', 'Floor', 'Ratio', 'Target', 'Result'];
  const body = rows.map(cells);
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((row) => row[column]!.length)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
