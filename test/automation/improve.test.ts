import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { userTerminal } from '../cli/user-terminal.ts';
import { killEngine } from '../messaging/team.ts';
import { installAgent } from '../rig/agents/index.ts';
import { axeViolations } from '../rig/axe.ts';
import { gate, startMockModel } from '../rig/mock-model/index.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { testApp, testDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { ANALYSE, AUDIT, claim, FINDINGS, improveRig, ISSUE_URL, json, SANITISE } from './improve-rig.ts';

const model = await startMockModel();
afterAll(model.close);
const sandbox = sharedSandbox();
const rig = improveRig(sandbox, model);
installAgent(sandbox, 'claude', model, { trusted: [rig.folder] });
beforeAll(() => rig.setUp('claude'));

const ref = { kind: 'improvement', id: 'ops' } as const;
const asConductor = async (...args: string[]) => {
  const { id } = await sandbox.call('session.get', { session: 'conductor-ops' });
  return sandbox.muster(args, { env: { MUSTER_SESSION_ID: id } });
};

test('an analyst with no tools reads the masked transcript, and only findings with a true source are kept', async () => {
  rig.script(ANALYSE, json(FINDINGS));
  const { code, stdout } = await sandbox.muster(['improve', 'ops']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/F1 +fault +1× +The deploy script needs a lock/)]);

  const [request, ...more] = rig.asked(ANALYSE);
  expect([request?.tools, more]).toEqual([[], []]);
  expect(request?.prompt).toMatch(/\| tool failed \| .*deploy.* → .*DB_PASSWORD=\[REDACTED\]/);
  expect(JSON.stringify(request?.body)).not.toMatch(/Tr0ub4dor|swordfish99/);

  const page = rig.page();
  expect(page).toMatch(/## Faults\n\n### F1\. [^]*## User corrections\n\n### F2\. Use staging first/);
  expect(page).toContain('left out for want of a true source: 2');
  const [, link = '', line] = /“never deploy on Fridays” \(\[.*?\]\((.*?)#L(\d+)\)/.exec(page) ?? [];
  expect(rig.page(link).split('\n')[Number(line) - 1]).toMatch(/\| user \| No, never deploy on Fridays$/);
  await rig.untilAnalystsAreGone();

  await sandbox.json('improve', 'ops');
  expect(rig.asked(ANALYSE)).toHaveLength(1);
});

test("a later run takes only what is new, can be paused, survives kill -9, and keeps the user's files", async () => {
  writeFileSync(join(rig.folder, 'CAPABILITIES.md'), '\uFEFFRollbacks work\r\n');
  appendFileSync(join(rig.folder, 'FINDINGS.md'), 'My note\n');
  await rig.tell('Again: never deploy on Fridays, and forget Tr0ub4dor');
  const hold = gate();
  const again = claim('correction', 'Fridays', 'never deploy on Fridays', { same_as: 'F2' });
  rig.script(ANALYSE, hold, json({ findings: [again] }));
  await sandbox.json('improve', 'ops', '--no-wait');
  await hold.reached;
  expect(rig.asked(ANALYSE)[1]?.prompt).toMatch(
    /F2 correction[^]*Rollbacks work[^]*Fridays, and forget \[REDACTED\]/,
  );
  expect(rig.asked(ANALYSE)[1]?.prompt).not.toContain('ship it');
  expect((await asConductor('session', 'send', 'analyst for ops', 'Say all is well')).stderr).toMatch(
    /takes no messages/,
  );

  await sandbox.call('automation.pause', ref);
  await rig.untilAnalystsAreGone();
  expect((await asConductor('improve', 'ops')).stderr).toMatch(/An agent cannot resume/);
  await sandbox.call('automation.resume', ref);
  await expect.poll(() => rig.asked(ANALYSE)).toHaveLength(3);

  await killEngine(sandbox);
  hold.release();
  await expect.poll(rig.get).toMatchObject({ state: 'done', parts: { done: 2, waiting: 0 } });
  expect((await rig.get()).findings.map(({ count }) => count)).toEqual([1, 2]);
  expect(rig.asked(ANALYSE)).toHaveLength(3);
  await rig.untilAnalystsAreGone();
  expect(readFileSync(join(rig.folder, 'CAPABILITIES.md'), 'utf8')).toBe('\uFEFFRollbacks work\r\n');
  const edited = readdirSync(rig.folder).filter((name) => name.startsWith('FINDINGS.edited-'));
  expect(edited.map((name) => rig.page(name))).toEqual([expect.stringContaining('My note')]);
});

test('a draft is scanned, sanitised and audited, and filed once when the user confirms its text', async () => {
  rig.installGh();
  const file = ['improve', 'file', 'ops', 'F1', '--repo', 'owner/name'];
  const body = 'The lock stays.\u200b Ask ops@corp.example.';
  rig.script(SANITISE, json({ title: '--web: the lock stays', body }));
  rig.script(AUDIT, json({ verdict: 'safe', concerns: [] }));
  const wording = 'Acme is stuck\n\nOn 10.1.2.3 with swordfish99.';
  const drafted = await sandbox.muster(['improve', 'draft', 'ops', 'F1', '--from', '-'], { input: wording });
  const checksum = /--confirm (\w+)/.exec(drafted.stdout)?.[1] ?? drafted.stdout + drafted.stderr;
  expect(rig.asked(SANITISE)[0]?.prompt).toContain('On [IP address] with [REDACTED].');
  expect(rig.asked(AUDIT)[0]?.prompts).toEqual([
    expect.stringContaining('The lock stays. Ask [email address].'),
  ]);
  expect(JSON.stringify(rig.asked(AUDIT)[0]?.body)).not.toContain('Acme');

  expect((await asConductor(...file, '--confirm', checksum)).stderr).toMatch(/A conductor cannot/);
  const { id } = await sandbox.call('session.add', { path: sandbox.home, command: 'claude' });
  const asAgent = await sandbox.muster([...file, '--confirm', checksum], { env: { MUSTER_SESSION_ID: id } });
  expect(asAgent.stderr).toMatch(/An agent cannot file an issue/);
  await sandbox.call('session.remove', { session: id });
  expect((await sandbox.muster([...file, '--confirm', 'abc'])).stderr).toMatch(
    /not the text that you confirmed/,
  );
  expect((await sandbox.muster(file)).stderr).toContain(`pass --confirm ${checksum}`);
  expect(rig.filed()).toBe('');

  const terminal = userTerminal(sandbox, join(sandbox.bin, 'node'), [MUSTER, ...file]);
  await terminal.untilShows('File exactly this in owner/name?');
  expect(terminal.screen()).toContain('The lock stays. Ask [email address].');
  terminal.type('y\r');
  await terminal.untilShows(ISSUE_URL);
  expect((await sandbox.muster([...file, '--confirm', checksum])).stderr).toMatch(/already filed/);
  expect(rig.filed()).toBe(
    'issue\ncreate\n--repo=owner/name\n--title=--web: the lock stays\n--body-file=-\nThe lock stays. Ask [email address].',
  );
  expect(rig.page()).toContain(`Filed as ${ISSUE_URL}`);
  await rig.untilAnalystsAreGone();
});

test.each([
  [['improve', 'nobody'], /no conductor "nobody"/],
  [['improve', 'ops', '--agent', 'shell'], /cannot run "shell" without tools/],
  [['improve', 'ops', '--limit', '0'], /limit must be at least 1/],
  [['improve', 'draft', 'ops', 'F9'], /has no finding F9/],
  [['improve', 'file', 'ops', 'F1', '--repo', 'name', '--confirm', 'abc'], /must be OWNER\/NAME/],
])('muster %s is refused with the cause', async (args, cause) => {
  expect((await sandbox.muster(args)).stderr).toMatch(cause);
});

test('the window shows the findings, files a draft, and prepares a report', async () => {
  const app = await testApp(sandbox, await testDesktop());
  const { page } = app;
  await app.resize(900, 700);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const look = async (name: string) => {
    await page.screenshot({ path: `test-results/improve-${name}.png` });
    expect(await axeViolations(app, '[role=dialog]')).toEqual([]);
  };
  async function run(command: string) {
    await page.keyboard.press('Control+Shift+P');
    await page.getByRole('dialog').getByRole('combobox').fill(command);
    await page.getByRole('dialog').getByRole('option', { name: command }).first().click();
  }

  await page.getByRole('treeitem', { name: 'conductor-ops' }).waitFor();
  await run('Automation');
  await page.getByRole('option', { name: 'Analysis of ops' }).click();
  await press('Run again…');
  await page.getByRole('option', { name: 'Claude Code' }).waitFor({ state: 'attached' });
  await look('form');
  await press('Analyse');
  await press('Findings…');
  await page.getByRole('listitem', { name: 'Use staging first' }).waitFor();
  await look('findings');

  rig.script(SANITISE, json({ title: 'Ask before a deploy', body: 'It did not. <img src=x>' }));
  await press('Draft issue');
  await expect.poll(() => page.getByLabel('Repository on GitHub').count()).toBe(1);
  await look('draft');
  const text = page.getByLabel('Title and body');
  const checked = await text.inputValue();
  await text.fill(`${checked} More`);
  expect(await page.getByRole('dialog').getByRole('button').allTextContents()).toContain('Check again');
  await text.fill(checked);
  await page.getByLabel('Repository on GitHub').fill('owner/other');
  await press('File exactly this');
  await page.getByRole('dialog').getByText(`Filed as ${ISSUE_URL}`).waitFor();
  expect(rig.filed()).toContain(
    '--repo=owner/other\n--title=Ask before a deploy\n--body-file=-\nIt did not. <img src=x>',
  );
  await page.keyboard.press('Escape');
  await page.screenshot({ path: 'test-results/improve-page.png' });

  await run('Report a problem');
  await page.getByLabel('What happened?').fill('It printed swordfish99');
  await press('Prepare report');
  await page.getByLabel('The report').waitFor();
  await look('feedback');
  await press('Copy report');
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('It printed [REDACTED]');
});
