import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followTurns } from '../../../../resources/opencode/turns.mjs';
import { readHook } from './hooks.ts';

const status = (type, more = {}) => ['session.status', { status: { type, ...more } }];
const message = (id, more = {}) => [
  'message.updated',
  { info: { id, role: 'assistant', parentID: `to-${id}`, time: {}, ...more } },
];
const reply = (id, text) => [
  message(id),
  ['message.part.updated', { part: { id: 'p', messageID: id, type: 'text', text } }],
  message(id, { finish: 'stop', time: { completed: 1 } }),
];
const asks = (id) => ['permission.asked', { id, permission: 'bash', metadata: { command: id } }];

/** Plays OpenCode's events through the plugin and the adapter. The list grows as signals come. */
function play(...events) {
  const signals = [];
  const hooks = followTurns((payload) =>
    signals.push(...readHook(payload).filter(({ kind }) => kind === 'ended' || kind === 'asked')),
  );
  for (const [type, properties] of [status('busy'), ...events])
    hooks.event({ event: { type, properties: { sessionID: 'ses_1', ...properties } } });
  return signals;
}

test('the reply before a queued prompt is told too', () => {
  expect(play(...reply('a', 'First'), ...reply('b', 'Second'), status('idle'))).toMatchObject([
    { outcome: { text: 'First' }, backgroundWork: true },
    { outcome: { text: 'Second' }, backgroundWork: false },
  ]);
});

test('a failed turn ends once, when OpenCode has wound down', () => {
  const error = { name: 'APIError', data: { message: 'No', statusCode: 401 } };
  const failing = [message('a'), ['session.error', { error }], status('idle')];
  expect(play(...failing)).toEqual([]);
  expect(
    play(...failing, message('a', { time: { completed: 1 } }), status('idle'), status('idle')),
  ).toMatchObject([{ outcome: { failure: { kind: 'sign-in' } } }]);
});

test('only a long wait for a retry is a failure', () => {
  const retry = (ms) => status('retry', { message: 'Usage limit reached', next: Date.now() + ms });
  expect(play(retry(2000))).toEqual([]);
  expect(play(retry(3_600_000))).toMatchObject([{ outcome: { failure: { kind: 'usage-limit' } } }]);
});

test('queued requests are asked one at a time, without those that were settled meanwhile', async () => {
  const answered = (requestID) => ['permission.replied', { requestID }];
  const signals = play(asks('a'), asks('b'), asks('c'), answered('a'), answered('b'));
  await expect.poll(() => signals.map(({ question }) => question.detail)).toEqual(['a', 'c']);
});

test('a payload of any other shape says nothing', () => {
  const event = fc.constantFrom('prompted', 'retry', 'permission.asked', 'question.asked', 'ended');
  const payload = fc.oneof(fc.jsonValue(), fc.record({ event, request: fc.jsonValue() }));
  fc.assert(
    fc.property(payload, (value) => readHook(value).length === 0),
    { seed: 1 },
  );
});
