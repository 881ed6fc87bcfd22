import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pairedChat } from '../automation/chat-rig.ts';
import { AGENTS, installAgent } from '../rig/agents/index.ts';
import { OWNER } from '../rig/chat/server.ts';
import { Slack } from '../rig/chat/slack.ts';
import { ask, say, shell, startMockModel, type Step, tool } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const [model, bot] = await Promise.all([startMockModel(), new Slack().start()]);
const sandbox = sharedSandbox();
const path = sandbox.project('app');
for (const agent of AGENTS) installAgent(sandbox, agent, model, { trusted: [path] });
beforeAll(() => pairedChat(sandbox, bot));
afterAll(() => Promise.all([model.close(), bot.stop()]));

async function launch(command: string, title: string, steps: Step[]) {
  model.on(`Do ${title}`, [...steps, say('Over.')]);
  await sandbox.call('session.add', {
    path,
    command,
    title,
    task: `Do ${title}`,
    assertDone: false,
    start: true,
  });
}

async function finish(title: string) {
  await bot.untilPost(`${title} replied:\n\nOver.`);
  await sandbox.call('session.stop', { session: title });
  expect(bot.posts.filter(({ text }) => text.startsWith(title)).map(({ text }) => text)).toHaveLength(2);
  expect(bot.violations).toEqual([]);
}

test.each(AGENTS)("%s's command is posted once, and approved from Slack", async (agent) => {
  await launch(agent, `${agent}-command`, [shell(`touch by-${agent}`)]);
  bot.press(OWNER, await bot.untilPost(`touch by-${agent}`), 'Approve');
  await finish(`${agent}-command`);
  expect(existsSync(join(path, `by-${agent}`))).toBe(true);
});

test.each(AGENTS.filter((agent) => agent !== 'pi'))(
  "%s's question has its options as buttons",
  async (agent) => {
    await launch(agent, `${agent}-question`, [ask(`Which colour, ${agent}?`, ['Red', 'Blue'])]);
    const post = await bot.untilPost('2. Blue').then(() => bot.untilPost(`Which colour, ${agent}?`));
    bot.press(OWNER, post, '2. Blue');
    await finish(`${agent}-question`);
    expect(model.requestFor(`Do ${agent}-question`)?.toolResults.at(-1)).toContain('Blue');
  },
);

test('an edit is shown as a diff', async () => {
  const file_path = join(path, 'port.ts');
  writeFileSync(file_path, 'const port = 80;\n');
  await launch('claude', 'edit', [
    tool('Read', { file_path }),
    tool('Edit', { file_path, old_string: '80', new_string: '81' }),
  ]);
  bot.press(OWNER, await bot.untilPost('-const port = 80;\n+const port = 81;'), 'Approve');
  await finish('edit');
  expect(readFileSync(file_path, 'utf8')).toBe('const port = 81;\n');
});
