import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A process may end between the listing and the reading. */
function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** An app's processes, and those that have `mark` in their command line. Programs in terminals are neither. */
export function processesOf(appPid: number | undefined, mark?: string): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parentOf = (pid: number): number =>
    Number(/^PPid:\s*(\d+)/m.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
  const marked = (pid: number): boolean => mark !== undefined && read(`/proc/${pid}/cmdline`).includes(mark);
  // The pty host is a child of the app, and is marked. Its own children are the programs.
  const inApp = (pid: number): boolean =>
    pid === appPid || (pid > 1 && !isPtyHost(pid) && inApp(parentOf(pid)));
  const isPtyHost = (pid: number): boolean => /\/pty-\w+\.sock/.test(read(`/proc/${pid}/cmdline`));
  return all.filter((pid) => marked(pid) || inApp(pid));
}

function cpuMs(pid: number): number {
  const threads = read(`/proc/${pid}/stat`) ? readdirSync(`/proc/${pid}/task`) : [];
  return (
    sum(threads.map((thread) => Number(read(`/proc/${pid}/task/${thread}/schedstat`).split(' ')[0]))) / 1e6
  );
}

function explain(what: string, pids: number[], values: number[]): void {
  if (!process.env.MUSTER_BENCH_DETAIL) return;
  const totals = new Map<string, number>();
  pids.forEach((pid, index) => {
    const name =
      /--type=([\w-]+)/.exec(read(`/proc/${pid}/cmdline`))?.[1] ?? read(`/proc/${pid}/comm`).trim();
    totals.set(name, (totals.get(name) ?? 0) + values[index]!);
  });
  console.error(`  ${what}: ${[...totals].map(([name, value]) => `${name} ${value.toFixed(2)}`).join(', ')}`);
}

/** In percent of one core. */
export async function cpuPercent(pids: number[], durationMs: number): Promise<number> {
  const before = pids.map(cpuMs);
  const start = performance.now();
  await sleep(durationMs);
  // A thread that ends takes its time with it.
  const shares = pids.map(
    (pid, index) => (Math.max(0, cpuMs(pid) - before[index]!) / (performance.now() - start)) * 100,
  );
  explain('CPU %', pids, shares);
  return sum(shares);
}

/** Proportional set size. */
export function memoryMb(pids: number[]): number {
  const sizes = pids.map(
    (pid) => Number(/^Pss:\s*(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) / 1024,
  );
  explain('MB', pids, sizes);
  return sum(sizes);
}
