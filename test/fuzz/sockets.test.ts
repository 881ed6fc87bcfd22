import { once } from 'node:events';
import { globSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { contract } from '../../src/shared/contract.ts';
import { lineReader } from '../../src/shared/lines.ts';
import { MAX_REQUEST_BYTES, PROTOCOL_VERSION } from '../../src/shared/wire.ts';
import { enginePid, hostConfig, launch, untilPaneShows } from '../cli/helpers.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { cutsOf, inPieces } from '../terminals/pieces.ts';
import { byteDamage, FUZZ_TIMEOUT, nested, repeated, runs, valueDamage } from './arbitraries.ts';

const sandbox = sharedSandbox({ config: hostConfig('pty') });
let engine;
let checks = 0;

beforeAll(async () => {
  await launch(sandbox, 'witness', 'cat');
  engine = await enginePid(sandbox);
});

afterEach(async () => {
  await sandbox.call('session.press', { session: 'witness', keys: [`alive ${++checks}\r`] });
  await untilPaneShows(sandbox, 'witness', `alive ${checks}\nalive ${checks}`);
  expect(await enginePid(sandbox)).toBe(engine);
});

let serial = 0;
const request = (name, input = {}) => ({ protocol: PROTOCOL_VERSION, id: `fuzz-${++serial}`, name, input });
const lineOf = (...args) => `${JSON.stringify(request(...args))}\n`;
const withInput = (name, json) => lineOf(name, 0).replace('"input":0', () => `"input":${json}`);

/** Resolves to the answers once there are `count` of them, or the engine has hung up. */
async function exchange(pieces, count = Infinity) {
  const socket = connect(sandbox.paths.engineSocket).on('error', () => {});
  const answers = [];
  const read = lineReader((line) => answers.push(JSON.parse(line)) === count && socket.destroy());
  const closed = new Promise((resolve) => socket.setEncoding('utf8').on('data', read).on('close', resolve));
  for (const piece of pieces) await new Promise((resolve) => socket.write(piece, resolve));
  await closed;
  return answers;
}

const refused = (cause) => [
  { id: null, error: { code: 'INVALID_INPUT', message: expect.stringMatching(cause) } },
];

test.for([
  ['text', () => 'GET / HTTP/1.1\r\n\r\n', /one line of JSON/],
  ['millions of empty lines', () => repeated('\n', MAX_REQUEST_BYTES), /one line of JSON/],
  [
    'half a line and then a whole one',
    () => lineOf('engine.info').slice(0, 30) + lineOf('engine.info'),
    /JSON/,
  ],
  ['a line with no end', () => repeated('x', MAX_REQUEST_BYTES + 1), /at most 8 MB/],
  [
    'a line just too long',
    () => lineOf('engine.info', { pad: repeated('x', MAX_REQUEST_BYTES) }),
    /at most 8 MB/,
  ],
  ['deep nesting', () => withInput('layout.save', nested(4_000_000)), /nested/],
  ['millions of values', () => withInput('session.add', `{"extraArgs":[${repeated('1,', 8e6)}1]}`), /values/],
])('%s gets one refusal, and the engine hangs up', async ([, make, cause]) => {
  expect(await exchange([make()])).toEqual(refused(cause));
});

test('brackets and commas within text count for nothing', async () => {
  const pad = repeated('\\"[{,', 1_000_000);
  expect(await exchange([lineOf('engine.info', { pad })], 1)).toMatchObject([{ result: { pid: engine } }]);
});

test('a sender that stalls in mid-line holds up nobody, and one that leaves there has asked nothing', async () => {
  const socket = connect(sandbox.paths.engineSocket).resume();
  socket.write(lineOf('session.remove', { session: 'witness', force: true }).slice(0, -2));
  expect(await enginePid(sandbox)).toBe(engine);
  await once(socket.end(), 'close');
});

test('requests get the same answers however they are cut', FUZZ_TIMEOUT, async () => {
  const names = fc.array(fc.string({ unit: 'grapheme', minLength: 1 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(names, fc.constantFrom('\n', '\r\n'), cutsOf, async (all, end, cuts) => {
    const sent = all.map((name) => request(`?${name}`));
    const bytes = Buffer.from(sent.map((frame) => JSON.stringify(frame) + end).join(''));
    expect(await exchange(inPieces(bytes, cuts), sent.length)).toMatchObject(
      sent.map(({ id, name }) => ({ id, error: { message: expect.stringContaining(`"${name}"`) } })),
    );
  });
  await fc.assert(property, runs(25));
});

test('every operation refuses an input that is no object', async () => {
  const lines = Object.keys(contract).map((name) => lineOf(name, 7));
  const answers = await exchange([lines.join('')], lines.length);
  expect(answers.map(({ error }) => error?.code)).toEqual(lines.map(() => 'INVALID_INPUT'));
});

const pane = (id) => ({ type: 'pane', id, sessionId: null });
const root = { type: 'split', id: 's', direction: 'row', children: [pane('a'), pane('b')], sizes: [50, 50] };
const layout = {
  tabs: [{ id: 't', root, focusedPaneId: 'a', zoomed: false }],
  activeTabId: 't',
  sidebar: { width: 260, visible: true },
};
/** None of these starts a program or leaves the sandbox, whatever becomes of its input. */
const sample = fc.constantFrom(
  ['layout.save', { layout }],
  ['group.create', { name: 'work', parent: 'my-sessions' }],
  ['session.get', { session: 'witness' }],
  ['session.paneText', { session: 'witness' }],
  ['message.list', { session: 'witness' }],
  ['event.list', { after: 0 }],
  ['history.search', { query: 'plum', limit: 5 }],
);

test('a damaged request gets an answer, which is no internal error', FUZZ_TIMEOUT, async () => {
  const property = fc.asyncProperty(sample, valueDamage, byteDamage, async ([name, input], swap, damage) => {
    const frame = { ...request(name, input), caller: { pid: process.pid } };
    const lines = [
      `${swap([frame])[0]}\n`,
      withInput(name, swap([input])[0]),
      Buffer.concat([damage(Buffer.from(JSON.stringify(request(name, input)))), Buffer.from('\n')]),
    ];
    for (const line of lines) {
      const [answer] = await exchange([line], 1);
      expect(answer).toHaveProperty('id');
      expect(answer).not.toMatchObject({ error: { code: 'INTERNAL' } });
    }
  });
  await fc.assert(property, runs(50));
});

test('the pty host hangs up on what is no frame, and keeps its terminals', FUZZ_TIMEOUT, async () => {
  const [path] = globSync(join(sandbox.paths.sockets, '**', 'pty*.sock'));
  const frameOf = (json: Uint8Array) => {
    const lengths = Buffer.alloc(8);
    lengths.writeUInt32BE(json.length);
    return Buffer.concat([lengths, json]);
  };
  const garbage = fc.oneof(
    fc.string({ minLength: 8 }).map((text) => Buffer.from(text)),
    fc.uint8Array().map((bytes) => frameOf(Buffer.concat([Buffer.from('{{'), bytes]))),
    fc.constantFrom('null', '7', '').map((json) => frameOf(Buffer.from(json))),
  );
  const write = { serial: 1, name: 'write', input: { id: 'none' } };
  const property = fc.asyncProperty(valueDamage, garbage, async (swap, bytes) => {
    const socket = connect(path).on('error', () => {});
    onTestFinished(() => void socket.destroy());
    socket.resume().write(Buffer.concat([frameOf(Buffer.from(swap([write])[0])), bytes]));
    await expect.poll(() => socket.closed, { interval: 1 }).toBe(true);
  });
  await fc.assert(property, { ...runs(25), endOnFailure: true });
});
