import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { pi } from '../conformance/profiles/pi.ts';
import { Subject } from '../conformance/subject.ts';
import { say, shell } from '../rig/mock-model/index.ts';
import { catchesUp, explainFailure, ignoresNestedRun, passesAsText, sharedSubject } from './real-agent.ts';

/* oxlint-disable vitest/expect-expect -- the shared checks hold the assertions */

const agent = await sharedSubject(pi);
const { sandbox, folder } = agent;

const USERS_EXTENSION = `export default (pi) => pi.registerCommand('paint', {
  async handler(_, { ui }) {
    const colour = await ui.select('Which colour?', ['Red', 'Blue']);
    ui.notify('Painted ' + colour + ' ' + (await ui.input('Which finish?')));
  },
});`;

beforeEach(() => explainFailure(agent));

test('an extension that the user passes runs beside ours, and its questions can be answered', async () => {
  const extension = join(sandbox.home, 'paint.js');
  writeFileSync(extension, USERS_EXTENSION);
  sandbox.writeConfig(`[pi]\nextra_args = ["-e", "${extension}"]\n`);
  await agent.start();
  await agent.until('idle');
  await agent.converse('hello');
  await agent.type('/paint');
  await agent.untilAsked({ kind: 'question', summary: 'Which colour?', options: ['Red', 'Blue'] });
  await agent.muster('answer', 'blue');
  await agent.untilAsked({ kind: 'question', summary: 'Which finish?' });
  await agent.muster('answer', 'in eggshell');
  await expect.poll(() => agent.screen()).toContain('Painted Blue in eggshell');
  await agent.until('idle');
  await agent.expectEvents({ text: 'Which colour?' }, { text: 'Which finish?' });
  sandbox.writeConfig('');
});

test.for(['/model', '/resume', '/settings', '/tree'])(
  'the picker of %s blocks until it is closed',
  async (command) => {
    await agent.type(command);
    await agent.untilAsked({ kind: 'dialog' });
    await agent.muster('deny');
    await agent.until('idle');
    await agent.expectEvents({ kind: 'blocked' });
  },
);

test('a nested run changes nothing', () => ignoresNestedRun(agent, 'pi -p "inner job" </dev/null'));

test('what happens while no engine runs is told once', () => catchesUp(agent));

test('a session with its own folder of conversations and --continue comes back in its own', async () => {
  await agent.muster('stop');
  const other = new Subject(agent, 'elsewhere', folder);
  await sandbox.json('add', folder, '-t', other.title, '-c', 'pi --continue --session-dir ../talks');
  await other.muster('start');
  await other.until('idle');
  await other.converse('first words');
  await other.muster('fork', '-t', 'newer');
  const newer = new Subject(agent, 'newer', folder);
  await newer.until('idle');
  expect(await newer.converse('newer words')).toEqual(['first words', 'newer words']);
  await other.muster('restart');
  await other.until('idle');
  expect(await other.converse('last words')).toEqual(['first words', 'last words']);
  await Promise.all([other.muster('stop'), newer.muster('stop')]);
});

test('a request that is taller than the pane can be denied, and is not approved unseen', async () => {
  const tall = await agent.another('tall');
  await tall.prompt('run a lot', [shell(`touch ran-tall${'\necho more'.repeat(60)}`), say('Denied')]);
  await tall.untilAsked({ kind: 'permission', isPartial: true });
  await expect(tall.muster('approve')).rejects.toThrow('in a larger pane');
  await tall.muster('deny');
  await tall.until('finished');
  expect(existsSync(join(folder, 'ran-tall'))).toBe(false);
  await tall.muster('stop');
});

test.for(['--help me', 'uninstall', '@README.md', '!touch ran', '/llama'])(
  'the first task %j stays text',
  (task) => passesAsText(agent, task),
);
