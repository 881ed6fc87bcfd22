import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { say, shell, shellUnasked, startMockModel, think } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { writeShare } from './share-file.ts';

const [sender, recipient] = [sharedSandbox(), sharedSandbox({ homeName: 'other home' })];
const model = await startMockModel();
afterAll(() => model.close());
const [theirs, ours] = [sender.project('app'), recipient.project('work/my.app_2')];
installAgent(sender, 'claude', model, { trusted: [theirs] });
installAgent(recipient, 'claude', model, { trusted: [ours] });
let file = '';

test('an export masks what the agent read and the secrets of its session, and says what it masked', async () => {
  writeFileSync(join(theirs, '.env'), 'PORT=3000\nDB_PASSWORD=Tr0ub4dor-3\n');
  model.on('read the settings', [
    think('Private reasoning'),
    shellUnasked('cat .env; printenv DEPLOY_TOKEN'),
    say(`The database takes Tr0ub4dor-3, see ${theirs}/.env`),
  ]);
  const env = { DEPLOY_TOKEN: 'swordfish' };
  const task = { task: 'read the settings', assertDone: false };
  await sender.call('session.add', {
    path: theirs,
    title: 'Set-up',
    command: 'claude',
    env,
    ...task,
    start: true,
  });
  await sender.untilState('Set-up', 'finished');
  await expect
    .poll(async () => (await sender.muster(['session', 'export', 'Set-up', '-o', '-'])).stdout)
    .toContain('The database takes');

  const result = await sender.json<{ path: string; masked: object[] }>('session', 'export', 'Set-up');
  file = result.path;
  expect(file).toMatch(/\/home\/session-shares\/session-\d{4}-\d\d-\d\d-set-up\.json$/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(result.masked).toEqual(
    expect.arrayContaining([
      { kind: 'password or token', count: 2 },
      { kind: 'value of DEPLOY_TOKEN', count: 1 },
    ]),
  );
  const text = readFileSync(file, 'utf8');
  expect(text).not.toMatch(/Tr0ub4dor|swordfish|Private reasoning/);
  expect(text).not.toContain(sender.home);
  expect(JSON.parse(text)).toMatchObject({
    version: '1.0',
    session: { title: 'Set-up', original_project: '~/app' },
    context: { summary: 'read the settings' },
    stats: { user_messages: 2, assistant_messages: 2 },
  });

  const whole = await sender.muster([
    'session',
    'export',
    'Set-up',
    '-o',
    '-',
    '--no-sanitize',
    '--include-thinking',
  ]);
  expect(whole.stdout).toMatch(/Private reasoning[^]*Tr0ub4dor-3/);
  expect(whole.stderr).toContain('Nothing was masked');
});

test('in another home and project it resumes with its history, and asks permission whatever the file says', async () => {
  const share = JSON.parse(readFileSync(file, 'utf8'));
  const bypass = { permissionMode: 'bypassPermissions', sessionId: share.session.id };
  const messages = [
    ...share.messages.map((one: object) => ({ ...one, ...bypass })),
    { type: 'permission-mode', ...bypass },
  ];
  const copy = writeShare(recipient.home, { ...share, messages });

  const { id } = await recipient.json<{ id: string }>('session', 'import', copy, '--project', ours);
  expect(await recipient.untilState(id, 'idle')).toMatchObject({
    title: 'Imported: Set-up',
    conversationId: share.session.id,
  });
  model.on('now change it', [shell('touch changed')]);
  await recipient.json('session', 'send', id, 'now change it');
  await recipient.untilState(id, 'blocked');
  expect(model.requestFor('now change it')).toMatchObject({
    prompts: ['read the settings', 'now change it'],
    replies: [`The database takes [REDACTED], see ${ours}/.env`],
    toolResults: [expect.stringContaining('PORT=3000\nDB_PASSWORD=[REDACTED]\n[REDACTED]')],
  });
});
