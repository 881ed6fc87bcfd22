import { setTimeout as pause } from 'node:timers/promises';
import { until } from '../rig/desktop.ts';
import { endProcess } from '../rig/processes.ts';
import type { Dice } from './dice.ts';
import type { Condition } from './machine.ts';
import { processesOf, type Running } from './processes.ts';
import { closeApp, openApp, rendererPid } from './window.ts';
import type { World } from './world.ts';

const HOUR_MS = 3_600_000;
const CLOCK_OFFSETS_MS = [-24 * HOUR_MS, -HOUR_MS, -90_000, 0, 90_000, HOUR_MS, 40 * 24 * HOUR_MS];

export interface Fault {
  name: string;
  /** The engine's process outlives it. */
  sparesEngine?: boolean;
  needs?: 'fullDisk' | 'readOnly';
  prepare?(world: World): Promise<void>;
  /** Resolves when the fault is gone. */
  strike(world: World, dice: Dice, lastingMs: number): Promise<void>;
}

const CAUSES = { fullDisk: /the disk is full/i, readOnly: /is read-only/i };

function kill(world: World, role: Running['role']): void {
  for (const found of processesOf(world)) if (found.role === role) endProcess(found.pid);
}

async function killEngine(world: World): Promise<void> {
  world.kills++;
  if (world.app) await closeApp(world, 'kill');
  else kill(world, 'engine');
}

function storageFault(name: string, needs: keyof typeof CAUSES, withKill: boolean): Fault {
  return {
    name,
    needs,
    sparesEngine: !withKill,
    async strike(world, dice, lastingMs) {
      const condition: Condition = world.machine[needs];
      world.cause = CAUSES[needs];
      if (needs === 'fullDisk' && dice.oneIn(2)) world.machine.leaveOnly(4096 * (1 + dice.below(16)));
      else condition.begin();
      await pause(lastingMs / 2);
      if (withKill) await killEngine(world);
      await pause(lastingMs / 2);
      condition.end();
    },
  };
}

export const FAULTS: Fault[] = [
  { name: 'engine killed', prepare: (world) => closeApp(world, 'quit'), strike: killEngine },
  { name: 'app killed', prepare: openApp, strike: killEngine },
  {
    name: 'renderer killed',
    sparesEngine: true,
    prepare: openApp,
    async strike(world) {
      const pid = await until('a renderer', () => rendererPid(world));
      endProcess(pid);
      await until('a new renderer', async () => ![0, pid].includes((await rendererPid(world))!));
    },
  },
  {
    name: 'tmux killed',
    sparesEngine: true,
    async strike(world) {
      world.kills++;
      kill(world, 'tmux server');
      for (const session of world.model.sessions.values())
        if (session.isRunning.includes(true)) world.model.mayHaveStopped(session);
    },
  },
  storageFault('disk full', 'fullDisk', false),
  storageFault('read-only', 'readOnly', false),
  storageFault('disk full and engine killed', 'fullDisk', true),
  storageFault('read-only and engine killed', 'readOnly', true),
  {
    name: 'clock moved',
    sparesEngine: true,
    async strike(world, dice) {
      const offsetMs = dice.pick(CLOCK_OFFSETS_MS)!;
      world.note(`fault: the clock is off by ${offsetMs} ms`);
      world.machine.setClock(offsetMs);
      await until('the engine to go by the moved clock', async () => {
        const { sandbox } = world.machine;
        const { createdAt, id } = await sandbox.call('session.add', { path: world.repo, command: 'shell' });
        await sandbox.call('session.remove', { session: id });
        return Math.abs(createdAt - Date.now() - offsetMs) < 30_000;
      });
    },
  },
];
