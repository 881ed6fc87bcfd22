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

/** An app's processes, less the programs in its terminals, each of which begins a session of its own. */
export function ownProcessesOf(appPid: number): number[] {
  const sessionOf = (pid: number): string | undefined =>
    /^NSsid:\s*(\d+)/m.exec(read(`/proc/${pid}/status`))?.[1];
  return processesOf(appPid).filter((pid) => sessionOf(pid) === sessionOf(appPid));
}

function threadsOf(pid: number): string[] {
  return read(`/proc/${pid}/stat`)
    ? readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`)
    : [];
}

function cpuMs(pid: number): number {
  return sum(threadsOf(pid).map((thread) => Number(read(`${thread}/schedstat`).split(' ')[0]))) / 1e6;
}

/** Chromium's children keep the command line of the process that forked them, so their threads tell them apart. */
function nameOf(pid: number): string {
  const threads = threadsOf(pid)
    .map((thread) => read(`${thread}/comm`))
    .join('');
  if (threads.includes('VizCompositor')) return 'gpu';
  if (threads.includes('Compositor\n')) return 'renderer';
  return /--type=([\w-]+)/.exec(read(`/proc/${pid}/cmdline`))?.[1] ?? read(`/proc/${pid}/comm`).trim();
}

function explain(what: string, pids: number[], values: number[]): void {
  if (!process.env.MUSTER_BENCH_DETAIL) return;
  const totals = new Map<string, number>();
  pids.forEach((pid, index) => {
    const name = nameOf(pid);
    totals.set(name, (totals.get(name) ?? 0) + values[index]!);
  });
  console.error(`  ${what}: ${[...totals].map(([name, value]) => `${name} ${value.toFixed(0)}`).join(', ')}`);
}

/** Starts counting the processes' CPU time. The returned function gives it in milliseconds. */
export function countCpu(pids: number[]): () => number {
  const before = pids.map(cpuMs);
  return () => {
    // A thread that ends takes its time with it.
    const used = pids.map((pid, index) => Math.max(0, cpuMs(pid) - before[index]!));
    explain('CPU ms', pids, used);
    return sum(used);
  };
}

/** In percent of one core. */
export async function cpuPercent(pids: number[], durationMs: number): Promise<number> {
  const usedMs = countCpu(pids);
  const start = performance.now();
  await sleep(durationMs);
  return (usedMs() / (performance.now() - start)) * 100;
}

/** Proportional set size. */
export function memoryMb(pids: number[]): number {
  const sizes = pids.map(
    (pid) => Number(/^Pss:\s*(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) / 1024,
  );
  explain('MB', pids, sizes);
  return sum(sizes);
}
