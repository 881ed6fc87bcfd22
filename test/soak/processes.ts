import { readdirSync, readFileSync } from 'node:fs';
import type { World } from './world.ts';

export interface Running {
  pid: number;
  parentPid: number;
  command: string;
  role: 'agent' | 'tmux server' | 'tmux client' | 'app' | 'engine' | 'supervisor' | 'other';
  sessionId?: string;
}

function roleOf(name: string, command: string): Running['role'] {
  if (name.startsWith('tmux')) return name === 'tmux: server' ? 'tmux server' : 'tmux client';
  if (command.includes('agent.mjs')) return 'agent';
  if (command.includes('muster-supervisor')) return 'supervisor';
  if (command.includes('serve.cjs')) return 'engine';
  return command.includes('--no-sandbox') ? 'app' : 'other';
}

/** The processes of this run, known by its scratch folder in their command line or environment. */
export function processesOf({ machine }: World): Running[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid)
    .flatMap((pid) => {
      try {
        const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
        const [command, environment] = [read('cmdline').replaceAll('\0', ' '), read('environ')];
        if (!(command + environment).includes(machine.sandbox.root)) return [];
        const [, name, parent] = /\((.*)\) \S (\d+)/.exec(read('stat'))!;
        const sessionId = /(?:^|\0)MUSTER_SESSION_ID=([^\0]+)/.exec(environment)?.[1];
        return { pid, parentPid: Number(parent), command, role: roleOf(name!, command), sessionId };
      } catch {
        // It has just ended.
        return [];
      }
    });
}
