import { execFile } from 'node:child_process';
import type { ProcessReader } from './process-info.ts';

/** Both programs exit with 1 when a pid is gone, and still print the rest. */
function output(program: string, args: string[]): Promise<string> {
  const options = { env: { LC_ALL: 'en_US.UTF-8' }, maxBuffer: 256 * 1024 * 1024, timeout: 10_000 };
  return new Promise((resolve, reject) => {
    execFile(program, args, options, (error, stdout) =>
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    );
  });
}

async function ps(
  pids: number[] | undefined,
  columns: string,
  ...flags: string[]
): Promise<[number, string][]> {
  if (pids?.length === 0) return [];
  const selection = pids ? ['-p', pids.join(',')] : ['-U', String(process.getuid?.())];
  const text = await output('/bin/ps', [...selection, '-ww', ...flags, '-o', `pid=,${columns}`]);
  return [...text.matchAll(/^ *(\d+) +(.*)$/gm)].map(([, pid, rest = '']) => [Number(pid), rest]);
}

export const macosProcesses: ProcessReader = {
  async list(pids) {
    const rows = await ps(pids, 'stat=,ppid=,pgid=,tpgid=,lstart=');
    return rows.flatMap(([pid, rest]) => {
      const [state, parent, group, foreground, ...start] = rest.trim().split(/ +/);
      if (state?.startsWith('Z')) return [];
      return {
        pid,
        parentPid: Number(parent),
        groupId: Number(group),
        foregroundGroupId: Number(foreground),
        startedAt: Date.parse(start.join(' ')),
      };
    });
  },
  pidsBut: async (known) =>
    (await ps(undefined, 'stat=')).map(([pid]) => pid).filter((pid) => !known.has(pid)),
  async variable(pids, name) {
    const pattern = new RegExp(` ${name}=(\\S*)`);
    const rows = await ps(pids, 'command=', '-E');
    return new Map(
      rows.flatMap(([pid, rest]) => {
        const value = pattern.exec(rest)?.[1];
        return value === undefined ? [] : [[pid, value]];
      }),
    );
  },
  async environment(pid) {
    // ps prints the variables after the command line, with nothing but a space between two of them.
    const [plain, whole] = await Promise.all([ps([pid], 'command='), ps([pid], 'command=', '-E')]);
    const listing = whole[0]?.[1].slice(plain[0]?.[1].length) ?? '';
    return Object.fromEntries(
      [...listing.matchAll(/ (\w+)=(.*?)(?= \w+=|$)/g)].map(([, name, value]) => [name, value]),
    );
  },
  commandLines: async (pids) =>
    new Map((await ps(pids, 'command=')).map(([pid, rest]) => [pid, rest.split(' ')])),
  openFiles: async (pid) =>
    (await output('/usr/sbin/lsof', ['-nP', '-p', String(pid), '-Fn'])).match(/(?<=^n)\/.*/gm) ?? [],
  folder: async (pid) =>
    /^n(.*)$/m.exec(await output('/usr/sbin/lsof', ['-a', '-p', String(pid), '-d', 'cwd', '-Fn']))?.[1],
};
