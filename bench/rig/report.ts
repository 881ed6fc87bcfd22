export interface Figure {
  name: string;
  unit: 'ms' | '%' | 'MB';
  /** Infinite for a peer that stalled. */
  figure: number;
  /** For tmux: a multiple of the floor, or of Orca's figure. */
  target: {
    times: number;
    /** The low end of Orca's recorded range, for a run that does not measure it. */
    orca?: number;
    /** The row whose figure for Orca counts, if it is not this one. */
    orcaRow?: string;
  };
}

export interface Row extends Figure {
  /** Measured in the same run. */
  floor: number;
}

/** For each peer, its figures by the name of the row. */
export type PeerFigures = Record<string, Record<string, number>>;

/** The longest wait for a peer to answer a key or a click. */
export const STALL_MS = 30_000;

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

/** Muster's figures, each with its floor. */
export async function withFloors(
  figures: AsyncIterable<Figure>,
  floorOf: (figure: Figure) => number,
): Promise<Row[]> {
  return (await Array.fromAsync(figures)).map((figure) => ({ ...figure, floor: floorOf(figure) }));
}

function cells(
  { name, host, unit, figure, floor, target }: Row & { host: string },
  peers: PeerFigures,
): string[] {
  function amount(value: number | undefined): string {
    if (value === undefined) return '';
    if (value === Infinity) return `over ${STALL_MS / 1000} s`;
    return `${value >= 99.5 ? Math.round(value) : value.toPrecision(2)} ${unit}`;
  }
  const measured = peers.Orca?.[target.orcaRow ?? name];
  const orca = target.orca && (measured ?? target.orca);
  // A stall counts as the time that was waited.
  const ratio = figure / (orca === undefined ? floor : Math.min(orca, STALL_MS));
  const allowed = target.times * (host === 'pty' ? PTY_ALLOWANCE : 1);
  const basis =
    orca === undefined ? 'floor' : `Orca's ${measured === undefined ? 'recorded ' : ''}${amount(orca)}`;
  return [
    name,
    host,
    amount(figure),
    amount(floor),
    ...Object.values(peers).map((figures) => amount(figures[name])),
    `${ratio.toFixed(2)} x ${basis}`,
    `${allowed} x`,
    ratio <= allowed ? 'met' : 'missed',
  ];
}

/** A Markdown table. */
export function formatRows(rows: (Row & { host: string })[], peers: PeerFigures): string {
  const header = ['Row', 'Host', 'Figure', 'Floor', ...Object.keys(peers), 'Ratio', 'Target', 'Result'];
  const body = rows.map((row) => cells(row, peers));
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((row) => row[column]!.length)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
