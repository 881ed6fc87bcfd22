import { cpSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { testDesktop } from '../rig/test-desktop.ts';
import { audit, checkAllPrompts } from './audit.ts';
import { Dice } from './dice.ts';
import { type Fault, FAULTS } from './faults.ts';
import { ageHome, type Levels, measure, medianOf, stillRising, tableOf } from './levels.ts';
import { testMachine } from './machine.ts';
import { act, add, type User } from './operations.ts';
import { closeApp, openApp } from './window.ts';
import { abortOpenMerge, ignoreSecrets } from './work.ts';
import { World } from './world.ts';

const USERS = 3;
/** Long operations are begun just ahead of each fault. */
const MAX_HEAD_START_MS = 400;
/** Past this many, the first ones are what matters. */
const MAX_FINDINGS = 30;

export interface SoakOptions {
  seed: number;
  sessions: number;
  /** Without it, each fault strikes once, which is too short to judge the levels. */
  minutes?: number;
  /** How long the users work in each round. The fault takes the middle half. */
  roundMs: number;
  /** The mean time between one user's operations. */
  thinkMs: number;
}

export interface SoakResult {
  findings: string[];
  /** The faults that could not be injected, and why. */
  leftOut: string[];
  report: string;
}

/** The users work while one fault comes and goes. Then all is checked. */
async function playRound(
  world: World,
  users: User[],
  fault: Fault,
  dice: Dice,
  options: SoakOptions,
): Promise<void> {
  const { roundMs, thinkMs } = options;
  let isOver = false;
  const working = users.map(async (user) => {
    while (!isOver) await Promise.all([act(user), pause(user.dice.below(thinkMs * 2))]);
  });
  try {
    await Promise.all([fault.prepare?.(world), pause(roundMs / 4)]);
    working.push(...users.slice(1).map((user) => act({ ...user, dice }, true)));
    await pause(dice.below(MAX_HEAD_START_MS));
    world.fault = fault.name;
    world.tallies.faults.add(fault.name);
    world.note(`fault: ${fault.name}`);
    await Promise.all([fault.strike(world, dice, roundMs / 2), pause(roundMs / 2)]);
    world.note('fault: over');
    await pause(roundMs / 4);
  } finally {
    isOver = true;
    await Promise.all(working);
    await Promise.all(users.flatMap(({ waits }) => waits.splice(0)));
  }
  world.cause = undefined;
  abortOpenMerge(world);
  await audit(world);
}

/**
 * Every fault strikes in the first third. One app then lives through the other two, and through the faults that spare
 * it, as a leak shows only in a process that lasts.
 */
export async function runSoak(options: SoakOptions): Promise<SoakResult> {
  const { seed, sessions: size, minutes } = options;
  const desktop = await testDesktop();
  const machine = testMachine(minutes ? 256 : 96);
  const world = new World(machine, desktop);
  onTestFinished(() => closeApp(world, 'kill'));
  machine.sandbox.writeConfig(
    `${standInConfig()}${standInConfig({ name: 'reporting', programStatus: true })}[terminal]\nhost = "tmux"\n`,
  );
  ageHome(world);
  ignoreSecrets(world);

  const obstacle = ({ needs }: Fault): string | undefined => needs && machine[needs].unavailable;
  const possible = FAULTS.filter((fault) => !obstacle(fault));
  const dice = new Dice(seed, 'faults');
  const [anyFault, mildFault] = [dice.deal(possible), dice.deal(possible.filter((one) => one.sparesEngine))];
  const users = Array.from({ length: USERS }, (_, index): User => {
    return { world, size, dice: new Dice(seed, `user ${index}`), waits: [] };
  });
  const thirds: Levels[][] = [[], [], []];
  try {
    for (let count = 0; count < size; count++) await add(users[0]!);
    await audit(world);
    const began = performance.now();
    for (let round = 0; world.findings.length < MAX_FINDINGS; round++) {
      const share = minutes ? (performance.now() - began) / (minutes * 60_000) : round / possible.length;
      if (share >= 1) break;
      const isLasting = !!minutes && share >= 1 / 3;
      if (isLasting) await openApp(world);
      const known = world.findings.length;
      await playRound(world, users, (isLasting ? mildFault : anyFault).next().value, dice, options);
      for (const finding of world.findings.slice(known))
        console.error(`Seed ${seed}, round ${round}: ${finding}`);
      thirds[Math.floor(share * 3)]!.push(await measure(world));
    }
    checkAllPrompts(world);
  } catch (error) {
    world.find(`The run broke off: ${(error as Error).stack} ${(error as Error).cause ?? ''}`);
  }
  await closeApp(world, 'quit');

  const levels = thirds.map(medianOf);
  if (minutes) world.findings.push(...stillRising(levels[1]!, levels[2]!));
  if (world.findings.length > 0)
    cpSync(machine.sandbox.paths.logs, `test-results/soak-${seed}`, { recursive: true });
  const leftOut = FAULTS.filter(obstacle).map((fault) => `${fault.name}: ${obstacle(fault)}`);
  const report = [
    `Soak with SOAK_SEED=${seed}: ${size} sessions, ${world.model.work.size} lines of work kept`,
    ...Object.entries(world.tallies).map(([name, tally]) => `${name}: ${tally}`),
    ...leftOut.map((line) => `NOT INJECTED, ${line}`),
    tableOf(levels),
  ].join('\n');
  return { findings: world.findings, leftOut, report };
}
