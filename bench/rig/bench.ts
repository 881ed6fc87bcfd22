import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { startDesktop } from '../../test/rig/desktop.ts';
import type { Tray } from '../../test/rig/desktop/tray.ts';
import type { BuiltPeer } from '../peers/index.ts';
import { BareTmux } from './bare-tmux.ts';
import { Muster } from './muster.ts';
import type { Product } from './product.ts';
import { writePrograms } from './programs.ts';
import type { Figure, Row } from './report.ts';
import { openWindow, type Window, WINDOW_SIZE } from './window.ts';

const TITLE_BAR_PIXELS = 19;

export type Host = 'tmux' | 'pty';

/** What a workload measures, and the floors that it compares with. All are new for each run. */
export interface Subjects {
  muster: Muster;
  tmux: BareTmux;
  tray: Tray;
  /** 1, or 10 for a large run. */
  scale: number;
  withAnotherMuster<Value>(measure: (muster: Muster) => Promise<Value>): Promise<Value>;
  withBlankApp<Value>(measure: (window: Window) => Promise<Value>): Promise<Value>;
}

export type Workload = (subjects: Subjects) => Promise<Row[]>;

/** The part of a workload that is the same for Muster and for a peer. */
export type Measure = (product: Product) => AsyncIterable<Figure>;

export interface Bench {
  run(workload: Workload, host: Host): Promise<Row[]>;
  runPeer(measure: Measure, peer: BuiltPeer): AsyncIterable<Figure>;
  stop(): Promise<void>;
}

async function buildBlankApp(outDir: string): Promise<string> {
  const root = join(import.meta.dirname, 'blank-app');
  await build({ root, base: './', configFile: false, logLevel: 'error', build: { outDir } });
  copyFileSync(join(root, 'main.cjs'), join(outDir, 'main.cjs'));
  return join(outDir, 'main.cjs');
}

export async function createBench(scale: number): Promise<Bench> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  writePrograms(folder);
  const blankApp = await buildBlankApp(join(folder, 'blank'));
  const desktop = await startDesktop();
  return {
    async run(workload, host) {
      const muster = new Muster(host, folder, desktop.env);
      const tmux = new BareTmux(folder);
      async function withBlankApp<Value>(measure: (window: Window) => Promise<Value>): Promise<Value> {
        const window = await openWindow(blankApp, { ...muster.sandbox.env, ...desktop.env });
        return measure(window).finally(window.quit);
      }
      function withAnotherMuster<Value>(measure: (another: Muster) => Promise<Value>): Promise<Value> {
        const another = new Muster(host, folder, desktop.env);
        return measure(another).finally(() => another.stop());
      }
      return workload({ muster, tmux, tray: desktop.tray, scale, withAnotherMuster, withBlankApp }).finally(
        () => Promise.all([muster.stop(), tmux.stop()]),
      );
    },
    async *runPeer(measure, peer) {
      // Orca fills the screen.
      const screen = await startDesktop({ ...WINDOW_SIZE, height: WINDOW_SIZE.height + TITLE_BAR_PIXELS });
      const product = peer.create({ programs: folder, desktopEnv: screen.env });
      try {
        yield* measure(product);
      } finally {
        await product.stop().finally(screen.stop);
      }
    },
    async stop() {
      await desktop.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
