import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Page } from 'playwright-core';
import { ended, until } from '../../test/rig/desktop.ts';

/** The debugger joins this late, so that it takes nothing from the launch. */
const UNDISTURBED_MS = 1500;
/** A peer that has stalled is killed after this long. */
const QUIT_MS = 15_000;
const TITLES = /^(Muster|Blank|Orca|clideck)$/i;

export const WINDOW_SIZE = { width: 1440, height: 900 };

export interface Window {
  pid: number;
  page: Page;
  /** From the start of the process to the frame in which the page marked itself usable. */
  launchMs(): Promise<number>;
  quit(): Promise<void>;
}

async function hasLoaded(debuggerHost: string): Promise<boolean> {
  const pages = (await (await fetch(`http://${debuggerHost}/json/list`)).json()) as { title: string }[];
  return pages.some(({ title }) => TITLES.test(title));
}

async function connect(child: ChildProcess): Promise<Browser> {
  for await (const line of createInterface(child.stderr!)) {
    const address = /ws:\/\/\S+/.exec(line)?.[0];
    if (!address) continue;
    child.stderr!.resume();
    await sleep(UNDISTURBED_MS);
    await until('the page to load', () => hasLoaded(new URL(address).host));
    return chromium.connectOverCDP(address);
  }
  throw new Error('The app ended before it opened a window.');
}

/** Starts an Electron app as a launcher would. */
export async function openWindow(
  entry: string,
  env: Record<string, string>,
  electronFlags: string[] = [],
): Promise<Window> {
  const startedAt = Date.now();
  const flags = ['--no-sandbox', '--disable-background-networking', '--remote-debugging-port=0'];
  const child = spawn(process.execPath, [...electronFlags, entry, ...flags], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const browser = await connect(child).catch((error) => {
    child.kill('SIGKILL');
    throw error;
  });
  const page = await until('the page', () => browser.contexts()[0]?.pages()[0]);
  const usableAt = (): number =>
    performance.timeOrigin + performance.getEntriesByName('usable')[0]!.startTime;
  return {
    pid: child.pid!,
    page,
    launchMs: async () => (await until('a usable page', () => page.evaluate(usableAt))) - startedAt,
    async quit() {
      const killer = setTimeout(() => child.kill('SIGKILL'), QUIT_MS);
      await browser.close();
      child.kill('SIGTERM');
      await ended(child);
      clearTimeout(killer);
    },
  };
}
