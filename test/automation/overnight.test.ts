import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { killEngine } from '../messaging/team.ts';
import { installAgent } from '../rig/agents/index.ts';
import { OWNER } from '../rig/chat/server.ts';
import { Telegram } from '../rig/chat/telegram.ts';
import { done, gate, say, shell, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { pairedChat, roundTrip } from './chat-rig.ts';
import { githubWatcher, issueOpened } from './watcher-rig.ts';

const GOAL = 'Make the tests pass';
const SENT_BACK = 'The check failed';
const FAILURE = 'login: expected 200, got 500';

test('a webhook becomes checked work overnight, through a crash and an approval from Telegram', async () => {
  const [model, bot] = await Promise.all([startMockModel(), new Telegram().start()]);
  onTestFinished(async () => void (await Promise.all([model.close(), bot.stop()])));
  const sandbox = testSandbox();
  const app = sandbox.project('app');
  writeFileSync(join(app, 'Makefile'), `test:\n\t@test -f fixed || { echo '${FAILURE}'; exit 1; }\n`);
  installAgent(sandbox, 'claude', model, { trusted: [sandbox.home] });
  installAgent(sandbox, 'codex', model, { trusted: [app] });

  const secondTry = gate();
  const startGoal = `muster goal --recipe tests-pass --id login --workdir ${app} -c codex -t worker`;
  model.on(GOAL, [say('That was easy.'), done('ok', 'Nothing to fix')]);
  model.on(SENT_BACK, [secondTry, shell('touch fixed'), say('Fixed.'), done('ok', 'Login fixed')]);
  model.on('Login fails', [shell(startGoal), say('A worker is on it.')]);
  const promptsWith = (text: string) =>
    (
      model.requests.findLast(({ prompts }) => prompts.some((one) => one.includes(text)))?.prompts ?? []
    ).filter((prompt) => prompt.includes(text));

  // The evening.
  const { session: conductor } = await sandbox.json<{ session: string }>(
    'conductor',
    'setup',
    'ops',
    '--agent',
    'claude',
  );
  const repo = await githubWatcher(sandbox, 'repo');
  await sandbox.json('watcher', 'route', 'octocat@github.com', 'ops');
  await pairedChat(sandbox, bot, '--conductor', 'ops');

  // A signed webhook reaches the conductor, which starts a worker. That claims DONE, and is sent back.
  const deliver = () => repo.deliver('issues', issueOpened('Login fails'), { id: 'the-only-one' });
  expect((await deliver()).status).toBe(202);
  bot.press(OWNER, await bot.untilPost('make test'), 'Allow');
  await expect
    .poll(() => promptsWith(SENT_BACK), { timeout: 90_000 })
    .toEqual([expect.stringContaining(FAILURE)]);
  await secondTry.reached;

  // Nobody is there to start the engine again.
  const { pid } = await sandbox.call('engine.info', {});
  await killEngine(sandbox);
  secondTry.release();
  const request = await bot.untilPost('worker wants to run:');
  expect(await sandbox.call('engine.info', {})).toMatchObject({
    mode: 'headless',
    pid: expect.not.toBeOneOf([pid]),
  });
  expect((await deliver()).body.duplicate).toBe(true);
  expect(request.text).toContain('touch fixed');
  expect(existsSync(join(app, 'fixed'))).toBe(false);

  bot.press(OWNER, request, 'Approve');
  await bot.untilPost(`Goal met: ${GOAL}`);
  expect(existsSync(join(app, 'fixed'))).toBe(true);
  await expect.poll(() => promptsWith('Goal login is met')).toHaveLength(1);
  await expect.poll(() => sandbox.call('message.list', { session: conductor })).toEqual([]);

  // The morning, after one more crash.
  await bot.untilAcknowledged();
  await killEngine(sandbox);
  await roundTrip(bot);
  expect(bot.posts.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^You are paired/),
    expect.stringMatching(/^Allow an agent's check.*make test.*— “Allow” was chosen/s),
    expect.stringMatching(/^worker wants to run:.*touch fixed.*— Approved by @owner\.$/s),
    expect.stringMatching(/^Goal met/),
    expect.stringMatching(/^0 working, 1 open for you/),
  ]);
  expect(await sandbox.json('goal', 'show', 'login')).toMatchObject({ state: { status: 'done' } });
  expect((await sandbox.call('inbox.list', {})).items.map(({ title }) => title)).toEqual([
    `Goal met: ${GOAL}`,
  ]);
  expect(['Login fails', SENT_BACK, '[DONE]'].map((text) => promptsWith(text).length)).toEqual([1, 1, 1]);
  expect(bot.violations).toEqual([]);
}, 240_000);
