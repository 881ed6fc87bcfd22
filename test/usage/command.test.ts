import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lastDays } from '../../src/shared/usage.ts';
import { TOOLS, transcript } from '../history/transcripts.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const HOUR_MS = 60 * 60_000;
const sandbox = sharedSandbox();
const { home } = sandbox;
const usage = (...args: string[]) =>
  sandbox.json<{ rows: Record<string, string>[]; total: { responses: number } }>('usage', ...args);
const reply = { say: 'Done' };

test('with nothing used, it says so', async () => {
  expect((await sandbox.muster(['usage'])).stdout).toMatch(/^No tokens were used since \d{4}-/);
});

test('days are the caller’s own, whatever the engine’s time zone', async () => {
  // At 23:00 UTC it is the next day in Kathmandu, and the same one in Honolulu.
  const at = new Date().setUTCHours(23, 0, 0, 0) - 72 * HOUR_MS;
  transcript(home, 'claude', { at }).add({ user: 'late' }, reply);
  const dayIn = async (TZ: string) => {
    const { rows } = JSON.parse((await sandbox.muster(['usage', '--json'], { env: { TZ } })).stdout);
    return rows.flatMap(({ day, responses }) => (responses > 0 ? day : []));
  };
  const dateOf = (time: number) => [new Date(time).toISOString().slice(0, 10)];
  expect(await dayIn('Pacific/Honolulu')).toEqual(dateOf(at));
  expect(await dayIn('Asia/Kathmandu')).toEqual(dateOf(at + 24 * HOUR_MS));
  expect((await usage('--days', '1')).total.responses).toBe(0);
  expect(lastDays(2, new Date(2024, 2, 1, 12)).map(({ date }) => date)).toEqual(['2024-02-29', '2024-03-01']);
});

test('a copied or re-saved transcript adds nothing, and a deleted one takes nothing away', async () => {
  const [claude, codex] = TOOLS.map((tool) =>
    transcript(home, tool).add({ user: `\x1b[31mby ${tool}` }, reply, reply),
  );
  const before = await usage('--by', 'agent');
  expect(before.rows.map(({ agent, responses }) => [agent, responses]).sort()).toEqual(
    TOOLS.map((tool) => [tool, tool === 'claude' ? 3 : 2]),
  );
  cpSync(claude!.path, claude!.path.replace(claude!.id, 'copy'));
  writeFileSync(
    claude!.path,
    `\uFEFF${readFileSync(claude!.path, 'utf8').replaceAll('\n', '\r\n')}{"type":"assis`,
  );
  rmSync(codex!.path);
  expect(await usage('--by', 'agent')).toEqual(before);
  const { stdout } = await sandbox.muster(['usage', '--by', 'session']);
  expect(stdout).toMatch(/^Deleted conversation +codex +200 +24 /m);
  expect(stdout).not.toContain('\x1b');
});

test('a cost is the agent’s own or follows from the user’s prices, and is marked while some is unknown', async () => {
  const costs = async () =>
    Object.fromEntries(
      (await usage('--by', 'agent')).rows.map((row) => [row.agent, [row.cost_usd, row.cost_is_partial]]),
    );
  expect(await costs()).toMatchObject({ claude: [null, false], pi: [0.5, false] });
  expect((await sandbox.muster(['usage'])).stdout).toMatch(
    /^Total .* ≥ \$0\.50\n\n≥ marks a partial cost: .* m1/m,
  );

  sandbox.writeConfig('[costs.pricing.overrides.m1]\ninput_per_mtok = 1000\noutput_per_mtok = 0\n');
  // Only Claude Code has read from the cache, and Codex has named no model.
  expect(await costs()).toMatchObject({
    claude: [0.3, true],
    gemini: [0.2, false],
    pi: [0.2, false],
    codex: [null, false],
  });
});

test.for([
  [['--by', 'week'], '--by must be one of day, agent, session'],
  [['--days', '0'], '--days must be a whole number from 1 to 366'],
  [['--days', '1e2'], '--days must be a whole number'],
] as const)('refuses %j', async ([[...args], message]) => {
  expect(await sandbox.muster(['usage', ...args])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
