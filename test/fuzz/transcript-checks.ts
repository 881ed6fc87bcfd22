import { readFileSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS } from '../../src/main/agents/tools.ts';
import { lastOutcome, lastPrompt } from '../../src/main/agents/transcript/last-turn.ts';
import { openIndex } from '../../src/main/history/database.ts';
import { Store } from '../../src/main/history/indexer/store.ts';
import { sweep } from '../../src/main/history/indexer/sweep.ts';
import { spent } from '../../src/main/history/reader/spent.ts';
import { byteDamage, FUZZ_TIMEOUT, repeated, rewritten, runs, valueDamage } from './arbitraries.ts';

/** A stored conversation, whose records can be written over. */
export interface Sample {
  tool: string;
  folder: string;
  records: unknown[];
  write(records: (string | Buffer)[]): void;
}

const conversationsOf = (tool) => AGENTS.find(({ name }) => name === tool).conversations;

function rowsOf(path: string) {
  const using = (job) => {
    const database = new DatabaseSync(path);
    database.exec('PRAGMA synchronous = OFF');
    try {
      return job(database);
    } finally {
      database.close();
    }
  };
  const rows = using((database) =>
    ['message', 'part'].flatMap((table) =>
      database.prepare(`SELECT '${table}' AS place, * FROM ${table}`).all(),
    ),
  );
  return {
    records: rows.map(({ data }) => JSON.parse(data)),
    write: (records) =>
      using((database) =>
        rows.forEach(({ place, id }, at) =>
          database.prepare(`UPDATE ${place} SET data = ? WHERE id = ?`).run(`${records[at]}`, id),
        ),
      ),
  };
}

function linesOf(path: string) {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return {
    records: lines.map((line) => JSON.parse(line)),
    write: (records) =>
      writeFileSync(path, Buffer.concat(records.flatMap((line) => [Buffer.from(line), Buffer.from('\n')]))),
  };
}

/** The largest conversation that an agent has in this home. */
export async function sampleIn(home: string, tool: string): Promise<Sample> {
  const folder = conversationsOf(tool).folder({ HOME: home });
  const [{ source }] = (await conversationsOf(tool).stored(folder)).sort((a, b) => b.bytes - a.bytes);
  return { tool, folder, ...(source.endsWith('.jsonl') ? linesOf(source) : rowsOf(folder)) };
}

/** Reads it in each way that the engine does, and returns its entries. */
async function readEveryWay({ tool, folder }: Sample) {
  const conversations = conversationsOf(tool);
  const all = [];
  await conversations.list(folder, 0);
  for (const stored of await conversations.stored(folder)) {
    const { id, transcript } = (await stored.open()) ?? {};
    if (!transcript) continue;
    const reopened = await conversations.open({ id, folder });
    await Array.fromAsync((reopened ?? transcript).newestFirst());
    await Promise.all([lastOutcome(transcript, 0), lastPrompt(transcript), transcript.isBlank?.()]);
    await conversations.gaugesIn?.(transcript.path);
    for (let cursor = 0, before = -1; cursor > before;) {
      const batch = await transcript.read(cursor);
      all.push(batch.entries);
      [before, cursor] = [cursor, batch.cursor];
    }
    expect((await transcript.read(await transcript.end())).entries).toEqual([]);
  }
  const database = openIndex(':memory:');
  expect((await sweep(new Store(database), [{ tool, folder }], () => {})).problems).toEqual([]);
  for (const { input, output, cacheRead, cacheWrite, cost } of spent(database, [0])) {
    expect([input, output, cacheRead, cacheWrite].filter((n) => n < 0 || !Number.isSafeInteger(n))).toEqual(
      [],
    );
    expect(cost ?? 0).toBeGreaterThanOrEqual(0);
  }
  database.close();
  return all.flat();
}

/** What some reader looks for, begun over and over and never ended. */
const HOSTILE = ['<pasted_content', '"message":"a', '"message\\', ' ', '\n', '\x1b]', 'aB', '\u0301\u0316'];

/** Wherever a sample says this, a hostile text takes its place. */
export const MARK = 'plum';

export function fuzzTranscript(sampleOf: () => Sample, quickRuns: number): void {
  test('is read in every way with odd values in it', FUZZ_TIMEOUT, async () => {
    const sample = sampleOf();
    const property = fc.asyncProperty(valueDamage, async (swap) => {
      sample.write(swap(sample.records));
      await readEveryWay(sample);
    });
    await fc.assert(property, runs(quickRuns));
  });

  test('loses no more than a damaged record held', FUZZ_TIMEOUT, async () => {
    const sample = sampleOf();
    const clean = sample.records.map((record) => JSON.stringify(record));
    const said = async (records) => {
      sample.write(records);
      return (await readEveryWay(sample)).filter(({ kind }) => kind !== 'usage');
    };
    const property = fc.asyncProperty(fc.nat(clean.length - 1), byteDamage, async (at, damage) => {
      const bytes = Buffer.from(clean[at]);
      await said(clean.with(at, damage(bytes)));
      const cutShort = await said(clean.with(at, bytes.subarray(0, bytes.length / 2)));
      expect(cutShort).toEqual(await said(clean.with(at, '')));
    });
    expect((await said(clean)).length).toBeGreaterThan(2);
    await fc.assert(property, runs(Math.ceil(quickRuns / 4)));
  });

  test.for([-7, 0.3, 1e300])('gives sound totals when each count is %d', async (count) => {
    const sample = sampleOf();
    const isCount = (part) => typeof part === 'number' && part < 1e9;
    sample.write(
      sample.records.map((one) => rewritten(one, (part) => (isCount(part) ? `${count}` : undefined))),
    );
    expect(await readEveryWay(sample)).not.toEqual([]);
  });

  test('is read when its texts are long and hostile', FUZZ_TIMEOUT, async () => {
    const sample = sampleOf();
    const hostile = JSON.stringify(HOSTILE.map((unit) => repeated(unit, 300_000)).join(''));
    const isMarked = (part) => typeof part === 'string' && part.includes(MARK);
    sample.write(
      sample.records.map((one) => rewritten(one, (part) => (isMarked(part) ? hostile : undefined))),
    );
    expect((await readEveryWay(sample)).some(({ text }) => text?.length > 2_000_000)).toBe(true);
  });
}
