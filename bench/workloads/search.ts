import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Subjects } from '../rig/bench.ts';
import { RARE_WORD, writeCorpus } from '../rig/corpus.ts';
import { median, repeat, type Row } from '../rig/report.ts';

const MEGABYTES = Number(process.env.SEARCH_MB ?? 1000);
const ROUNDS = 7;
const FOLDERS = ['.claude', '.codex', '.gemini', '.local/share/opencode', '.pi'];
const QUERIES = {
  'a rare word': RARE_WORD,
  'a common word': 'the',
  'two common words': 'error config',
  'part of an identifier': 'UserTo',
  'two CJK characters': '连接',
  'an absent phrase of common words': '"update list session token request"',
};

async function msOf(job: () => unknown): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

const medianMs = async (job: () => unknown): Promise<number> => median(await repeat(ROUNDS, () => msOf(job)));

/** Runs in the page: from a change of the search box to the frame that shows its results. */
async function typedMs(query: string): Promise<number> {
  const box = document.querySelector<HTMLInputElement>('[aria-label="Search all conversations"]')!;
  const start = performance.now();
  box.select();
  document.execCommand('insertText', false, query);
  while (document.querySelector<HTMLElement>('[data-answers]')?.dataset.answers !== query)
    await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Each query against `rg`, warm, on the same files. It counts matching lines, as it must read all to rank any. */
export async function search({ muster }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const conversations = writeCorpus(sandbox.home, MEGABYTES);
  const rg = (query: string): unknown =>
    spawnSync('rg', ['-aicF', '--no-ignore', query.replaceAll('"', ''), ...FOLDERS], { cwd: sandbox.home });
  await muster.start('shell', 'shell');

  const asOf = Date.now();
  const buildMs = await msOf(async () => {
    while (!(await sandbox.call('history.update', { asOf })).isCurrent);
  });
  const megabytes = statSync(join(sandbox.paths.root, 'history', 'index.db')).size / 1e6;
  const sweepMs = await medianMs(() => sandbox.call('history.update', {}));
  console.error(
    `${conversations} conversations in ${MEGABYTES} MB: indexed in ${(buildMs / 1000).toFixed(1)} s, ` +
      `into ${megabytes.toFixed(0)} MB. Finding that nothing has changed takes ${sweepMs.toFixed(0)} ms.`,
  );

  const rows: Row[] = [];
  const floors = new Map<string, number>();
  function add(kind: string, way: string, figure: number): void {
    rows.push({
      name: `Search for ${kind}, ${way}`,
      unit: 'ms',
      figure,
      floor: floors.get(kind)!,
      target: { times: 0.1 },
    });
  }
  for (const [kind, query] of Object.entries(QUERIES)) {
    floors.set(kind, await medianMs(() => rg(query)));
    add(kind, 'engine', await medianMs(() => sandbox.call('history.search', { query, asOf })));
    add(kind, 'command', await medianMs(() => sandbox.json('session', 'search', query)));
  }

  const { page } = await muster.open();
  await page.getByRole('button', { name: 'Search history' }).click();
  await page.getByRole('listbox', { name: 'Conversations' }).waitFor();
  await muster.settle();
  for (const [kind, query] of Object.entries(QUERIES)) {
    const times = await repeat(ROUNDS, async () => {
      await page.evaluate(typedMs, 'zzzz');
      return page.evaluate(typedMs, query);
    });
    add(kind, 'window', median(times));
  }
  return rows;
}
