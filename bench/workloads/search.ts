import { spawnSync } from 'node:child_process';
import type { Subjects } from '../rig/bench.ts';
import { RARE_WORD } from '../rig/corpus.ts';
import { giveCorpus } from '../rig/indexed-corpus.ts';
import { median, repeat, type Row, timed } from '../rig/report.ts';

const MEGABYTES = Number(process.env.SEARCH_MB ?? 1000);
const ROUNDS = 7;
const RG_ROUNDS = 3;
const FOLDERS = ['.claude', '.codex', '.gemini', '.local/share/opencode', '.pi'];
const QUERIES = {
  'a rare word': RARE_WORD,
  'a common word': 'the',
  'two common words': 'error config',
  'part of an identifier': 'UserTo',
  'two CJK characters': '连接',
  'a phrase of two common words': '"error config"',
  'an absent phrase of common words': '"update list session token request"',
};

const medianMs = async (job: () => Promise<unknown>, rounds = ROUNDS): Promise<number> =>
  median(await repeat(rounds, () => timed(job)));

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
export async function search({ muster, scale }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const cwd = await giveCorpus(sandbox, MEGABYTES * scale);
  const rg = async (query: string): Promise<unknown> =>
    spawnSync('rg', ['-aicF', '--no-ignore', query.replaceAll('"', ''), ...FOLDERS], {
      cwd,
      maxBuffer: Infinity,
    });
  // Brings the files into memory.
  await rg(RARE_WORD);
  await muster.start('shell', 'shell');

  const asOf = Date.now();
  const sweepMs = await medianMs(() => sandbox.call('history.update', {}));
  console.error(
    `  Finding that no transcript has changed, as the command does first, takes ${sweepMs.toFixed(0)} ms.`,
  );

  const rows: Row[] = [];
  const floors = new Map<string, number>();
  function add(kind: string, way: string, figure: number): void {
    rows.push({
      name: `Search ${(MEGABYTES * scale) / 1000} GB for ${kind}, ${way}`,
      unit: 'ms',
      figure,
      floor: floors.get(kind)!,
      target: { times: 0.1 },
    });
  }
  for (const [kind, query] of Object.entries(QUERIES)) {
    floors.set(kind, await medianMs(() => rg(query), RG_ROUNDS));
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
