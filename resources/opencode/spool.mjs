// Shared by Muster's two OpenCode plugins. They do nothing unless Muster started this very process.
import { randomUUID } from 'node:crypto';
import { renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const {
  MUSTER_OPENCODE_VARIABLES: variables,
  MUSTER_SPOOL,
  MUSTER_TERMINAL_ID,
  MUSTER_GAUGE_FILE,
} = process.env;

export const isWatched = Boolean(variables && MUSTER_SPOOL && MUSTER_TERMINAL_ID);

// These were for start-up only. The list names itself, so an OpenCode that this one runs stays silent.
for (const name of variables?.split(' ') ?? []) delete process.env[name];

let lastAt = 0;

export function report(payload) {
  const path = join(MUSTER_SPOOL, `${MUSTER_TERMINAL_ID}.${randomUUID()}`);
  // The spool is read in order of time, and the file system's own clock is too coarse to give one.
  lastAt = Math.max(Date.now(), lastAt + 0.01);
  try {
    writeFileSync(path, JSON.stringify(payload), { mode: 0o600 });
    utimesSync(path, lastAt / 1000, lastAt / 1000);
    renameSync(path, `${path}.json`);
  } catch {
    // The agent must go on when Muster's home is gone or the disk is full.
  }
}

export function reportGauges(reading) {
  try {
    writeFileSync(`${MUSTER_GAUGE_FILE}.new`, JSON.stringify(reading), { mode: 0o600 });
    renameSync(`${MUSTER_GAUGE_FILE}.new`, MUSTER_GAUGE_FILE);
  } catch {
    // As above.
  }
}
