import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from './services.ts';

/** Each report replaces the last, so nothing piles up while no engine runs. */
export const gaugeFile = ({ paths }: Services, sessionId: string): string =>
  join(paths.gauges, `${sessionId}.json`);

export function deleteGauges(services: Services, sessionId: string): void {
  rmSync(gaugeFile(services, sessionId), { force: true });
}
