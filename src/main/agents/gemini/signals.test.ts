import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHook } from './hooks.ts';
import { readTitle } from './title.ts';

const [READY, WORKING, ACTION] = ['◇  Ready (app)', '✦  Working… (app)', '✋  Action Required (app)'];

test.for([
  [undefined, READY, []],
  ['', READY, []],
  [READY, WORKING, ['busy']],
  [WORKING, '✦  Reading the tests (app)', []],
  [WORKING, ACTION, []],
  [ACTION, WORKING, ['busy']],
  [ACTION, READY, ['idle']],
  ['⏲  Working… (app)', READY, ['idle']],
  [WORKING, 'Gemini CLI (✦ Ready)', []],
])('the title going from %s to %s means %j', ([previous, title, phases]) => {
  expect(readTitle(title, previous).map(({ phase }) => phase)).toEqual(phases);
});

test('work begins a turn unless it follows a dialog', () => {
  expect(readTitle(WORKING, READY)).toMatchObject([{ isTurnStart: true }]);
  expect(readTitle(WORKING, ACTION)).toMatchObject([{ isTurnStart: false }]);
});

test.for([
  [
    { type: 'exec', command: 'rm a\nrm b' },
    { summary: 'Run rm a rm b', detail: 'rm a\nrm b' },
  ],
  [
    { type: 'edit', filePath: '/home/dev/a.ts' },
    { summary: 'Edit a.ts', detail: '/home/dev/a.ts' },
  ],
  [{ type: 'mcp', toolName: 'ping', toolDisplayName: 'ping (demo)' }, { summary: 'Use ping (demo)' }],
  [{ type: 'new-kind' }, { isVague: true }],
])('a permission request names its subject: %j', ([details, question]) => {
  const payload = { hook_event_name: 'Notification', session_id: 's', notification_type: 'ToolPermission' };
  expect(readHook({ ...payload, details })).toMatchObject([{ kind: 'asked', question }]);
});

test('a payload that is no hook gives nothing', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (payload) => void expect(readHook(payload)).toEqual([])),
    { seed: 1 },
  );
});
