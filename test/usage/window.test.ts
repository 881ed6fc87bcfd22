import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedSubject } from '../agents/real-agent.ts';
import { claude } from '../conformance/profiles/claude.ts';
import { axeViolations } from '../rig/axe.ts';
import { USAGE } from '../rig/mock-model/wire.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedWindow } from '../window/driver.ts';
import { countsEachResponseOnce, RESETS_AT, RESPONSE_TOKENS } from './real-usage.ts';

const desktop = await sharedDesktop();
const agent = await sharedSubject(claude);
const { sandbox, model } = agent;

// A subscriber, to whom rate limits apply, with a status line of their own that reads its input.
appendFileSync(
  join(sandbox.home, '.profile'),
  'export CLAUDE_CODE_OAUTH_TOKEN=$ANTHROPIC_AUTH_TOKEN\nunset ANTHROPIC_AUTH_TOKEN\n',
);
const settings = join(sandbox.home, '.claude', 'settings.json');
const statusLine = { type: 'command', command: `grep -o '"version"' | sed "s/.*/It's mine/" # why not` };
writeFileSync(settings, JSON.stringify({ ...JSON.parse(readFileSync(settings, 'utf8')), statusLine }));
model.headers
  .set('anthropic-ratelimit-unified-status', 'allowed')
  .set('anthropic-ratelimit-unified-5h-utilization', '0.42')
  .set('anthropic-ratelimit-unified-5h-reset', `${RESETS_AT}`);

const ui = sharedWindow(sandbox, desktop);
const cellsOf = (name: string) =>
  ui.page
    .getByRole('row')
    .filter({ has: ui.page.getByRole('rowheader', { name }) })
    .getByRole('cell')
    .allTextContents();

test('with no conversation, the page says what to do', async () => {
  await ui.button('Usage').click();
  await ui.page.getByText('No tokens in this period').waitFor();
});

test('Claude Code’s tokens are counted once, and the user’s own status line still shows', async () => {
  await countsEachResponseOnce(agent, { hasCacheWrites: true, hasSubAgents: true, contextSize: 1_000_000 });
  await expect.poll(() => agent.screen()).toContain("It's mine");
});

test('the open page has followed, with a chart, its table and the rate limit', async () => {
  await ui.button('By session').click();
  await expect.poll(() => cellsOf('fork')).toEqual(['100', '12', '4,000', '300', '4,412']);
  await expect
    .poll(async () => (await cellsOf('Total')).at(-1))
    .toBe((model.requests.length * RESPONSE_TOKENS).toLocaleString('en-US'));
  expect(await ui.page.locator('[data-bar]').count()).toBe(2);
  expect(
    await ui.page.getByRole('meter', { name: 'Claude Code 5-hour limit' }).getAttribute('aria-valuenow'),
  ).toBe('42');
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
});

test('a price that is set in Settings gives a cost, which is partial until all are set', async () => {
  await ui.button('Set prices').click();
  const output = ui.page.getByLabel(/^Output price of claude/);
  await output.fill('1,5');
  await output.press('Enter');
  await ui.page.getByRole('alert').getByText('Output must be an amount').waitFor();
  await output.fill('$1000');
  await output.press('Enter');
  await expect.poll(() => output.inputValue()).toBe('1000');
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await ui.button('Usage').click();
  await expect
    .poll(async () => (await cellsOf('fork')).at(-1))
    .toBe(`≥ $${(USAGE.output / 1000).toFixed(2)}`);
});

test('the pane’s header shows how full the context is, and the card the reply', async () => {
  await ui.page.getByRole('table').getByRole('button', { name: 'main' }).click();
  const meter = ui.pane('main').locator('[data-context]');
  await expect
    .poll(() => meter.getAttribute('title'))
    .toMatch(/^Context: 4,412 of 1,000,000 tokens\n5-hour limit: 42%/);
  await agent.type('/clear');
  await meter.waitFor({ state: 'detached' });
  await agent.prompt('last job');
  await meter.waitFor();

  await ui.button('Overview').click();
  await ui.page.locator('[data-lines]', { hasText: /You said: last job$/ }).waitFor();
});
