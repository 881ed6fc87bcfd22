import { transcript } from '../../test/history/transcripts.ts';
import type { Subjects } from '../rig/bench.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const CONVERSATIONS = 1000;
const RESPONSES = 100;
const MONTH_MS = 29 * 24 * 60 * 60_000;

/** `muster usage` on an index that is up to date. */
export async function usageReport({ muster: { sandbox } }: Subjects): Promise<Row[]> {
  const replies = Array.from({ length: RESPONSES }, () => ({ say: 'Done.' }));
  const write = (index: number): unknown =>
    transcript(sandbox.home, 'claude', {
      at: Math.round(Date.now() - (MONTH_MS * index) / CONVERSATIONS),
    }).add(...replies);
  async function timeOnce(): Promise<number> {
    const start = performance.now();
    await sandbox.json('usage');
    return performance.now() - start;
  }
  const measure = async (): Promise<number> => median((await repeat(6, timeOnce)).slice(1));

  write(0);
  const floor = await measure();
  for (let index = 1; index < CONVERSATIONS; index++) write(index);
  return [
    {
      name: 'Usage over 100,000 responses, against 100',
      unit: 'ms',
      figure: await measure(),
      floor,
      target: { times: 5 },
    },
  ];
}
