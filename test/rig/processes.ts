import { execFileSync } from 'node:child_process';

export interface ProcessInfo {
  pid: number;
  /** The command line, followed by the environment. */
  text: string;
}

/** The other processes that have `text` in their command line or environment. */
export function processesMentioning(text: string): ProcessInfo[] {
  const withEnvironment = process.platform === 'darwin' ? '-axEww' : 'axeww';
  const table = execFileSync('ps', [withEnvironment, '-o', 'pid=,command='], {
    encoding: 'utf8',
    env: { PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' },
    maxBuffer: Infinity,
  });
  return table
    .split('\n')
    .filter((line) => line.includes(text))
    .map((line) => ({ pid: Number.parseInt(line), text: line.replace(/^\s*\d+\s/, '') }))
    .filter(({ pid }) => pid !== process.pid);
}

/** Ends a process, unless it has ended already. */
export function endProcess(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
