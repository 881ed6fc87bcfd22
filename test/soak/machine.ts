import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { until } from '../rig/desktop.ts';
import { shellQuote } from '../rig/mock-model/steps.ts';
import { createSandbox, type Sandbox } from '../rig/sandbox.ts';

/** Without its capabilities, root is bound by permissions like any user, and can still read this checkout. */
const WITHOUT_POWERS = ['setpriv', '--bounding-set=-all', '--inh-caps=-all'];

const succeeds = ([program, ...args]: string[]): boolean => spawnSync(program!, args).status === 0;

/** A fault that lasts until it is ended. */
export interface Condition {
  /** Why it cannot be brought about here. */
  unavailable?: string;
  begin(): void;
  end(): void;
}

/** A sandbox on a machine that can go wrong. */
export interface Machine {
  sandbox: Sandbox;
  /** A folder that no fault touches. */
  outside: string;
  /** Starts the app as the same user and on the same clock as the command. */
  appExecutable: string;
  fullDisk: Condition;
  readOnly: Condition;
  /** Fills the disk but for this much, so that a longer write is cut short. */
  leaveOnly(bytes: number): void;
  /** Sets how far Muster's wall clock is from the real one. */
  setClock(offsetMs: number): void;
  /** The bytes of a process's heap after a garbage collection: those in use, and those with V8's spare room. */
  heapOf(pid: number): Promise<{ used: number; resident: number }>;
}

/** It ends with the running test. */
export function testMachine(megabytes = 32): Machine {
  const outside = mkdtempSync(join(tmpdir(), 'muster-outside-'));
  const disk = mkdtempSync(join(tmpdir(), 'muster-disk-'));
  const isMounted = succeeds(['mount', '-t', 'tmpfs', '-o', `size=${megabytes}m`, 'muster-test', disk]);
  const isRoot = process.getuid?.() === 0;
  const asUser = isRoot && succeeds([...WITHOUT_POWERS, 'true']) ? WITHOUT_POWERS : [];
  const sandbox = createSandbox({ within: disk, env: { SOAK_PROBE: outside } });

  const tell = (name: string, value: number): void => {
    writeFileSync(join(outside, 'next'), String(value));
    renameSync(join(outside, 'next'), join(outside, name));
  };
  tell('clock', 0);
  const probe = shellQuote(`--require "${join(import.meta.dirname, 'probe.cjs')}"`);
  const wrap = (name: string, program: string): string => {
    rmSync(join(sandbox.bin, name), { force: true });
    return sandbox.script(name, `NODE_OPTIONS=${probe} exec ${asUser.join(' ')} ${shellQuote(program)} "$@"`);
  };
  wrap('node', process.env.MUSTER_TEST_NODE!);

  const ballast = join(disk, 'ballast');
  let topUp: NodeJS.Timeout | undefined;
  const fill = (): void => {
    try {
      for (;;) writeFileSync(ballast, Buffer.alloc(256 * 1024), { flag: 'a' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  };
  const fullDisk: Condition = {
    unavailable: isMounted ? undefined : 'mounting a small disk needs root on Linux',
    begin() {
      if (!isMounted) throw new Error('Only the small disk may be filled.');
      fill();
      // What filled the disk takes whatever is freed, too.
      topUp = setInterval(fill, 200);
    },
    end() {
      clearInterval(topUp);
      rmSync(ballast, { force: true });
    },
  };

  // A socket must be writable to be reached, as it still is on a read-only mount. Files may vanish meanwhile.
  const chmod = (mode: string): void =>
    void succeeds(['find', sandbox.paths.root, '-type', 'd,f', '-exec', 'chmod', mode, '{}', '+']);
  const readOnly: Condition = {
    unavailable: isRoot && asUser.length === 0 ? 'root cannot give up its powers here' : undefined,
    begin: () => chmod('u-w'),
    end: () => chmod('u+w'),
  };

  onTestFinished(async () => {
    fullDisk.end();
    readOnly.end();
    try {
      await sandbox.dispose();
    } finally {
      if (isMounted) execFileSync('umount', ['--lazy', disk]);
      for (const folder of [disk, outside]) rmSync(folder, { recursive: true, force: true });
    }
  });

  return {
    sandbox,
    outside,
    appExecutable: wrap('muster-app', process.execPath),
    fullDisk,
    readOnly,
    leaveOnly(bytes) {
      fullDisk.begin();
      clearInterval(topUp);
      truncateSync(ballast, statSync(ballast).size - bytes);
    },
    setClock: (offsetMs) => tell('clock', offsetMs),
    async heapOf(pid) {
      const heap = join(outside, 'heap');
      rmSync(heap, { force: true });
      tell('measure', pid);
      await until('the size of the heap', () => existsSync(heap));
      return JSON.parse(readFileSync(heap, 'utf8'));
    },
  };
}
