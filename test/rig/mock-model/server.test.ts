import { afterEach, beforeEach, expect, test } from 'vitest';
import { gate, httpError, say, shell, startMockModel, tool, type MockModel } from './index.ts';

let model: MockModel;
beforeEach(async () => {
  model = await startMockModel();
});
afterEach(() => model.close());

const user = (content) => ({ role: 'user', content });
const called = (name) => [
  { role: 'assistant', tool_calls: [{ function: { name } }] },
  { role: 'tool', content: `output of ${name}` },
];
const post = (messages, tools = [{ function: { name: 'bash' } }]) =>
  fetch(`${model.url}/v1/chat/completions`, { method: 'POST', body: JSON.stringify({ messages, tools }) });
const reply = async (...args: Parameters<typeof post>) => (await post(...args)).text();

test('the history decides the place in a script', async () => {
  model.on('fix it', [say('One'), shell('touch x'), say('Two'), tool('lookup'), say('Three')]);
  const turn = [user('earlier'), ...called('read'), user('please fix it')];
  expect(await reply([...turn, ...called('bash'), ...called('lookup')])).toMatch(/^(?!.*Two).*Three/s);
  expect(await reply([...turn, ...called('bash')])).toMatch(/^(?!.*(One|Three)).*Two.*lookup/s);
  expect(await reply(turn)).toMatch(/^(?!.*Two).*One.*touch x/s);
  expect(model.requests[1]).toMatchObject({
    prompts: ['earlier', 'please fix it'],
    toolCalls: ['read', 'bash'],
    toolResults: ['output of read', 'output of bash'],
    tools: ['bash'],
  });
});

test('the newest matching script wins', async () => {
  model.on('fix', [say('Old')]);
  model.on(/^fix/, [say('New')]);
  expect(await reply([user('fix it')])).toContain('New');
  expect(await reply([user('please fix it')])).toContain('Old');
});

test('the echo leaves out a DONE instruction', async () => {
  const text = await reply([user('tidy up\n\nEnd with ===AGENTDECK_DONE=== status=ok')]);
  expect(text).toContain('You said: tidy up');
  expect(text).not.toContain('AGENTDECK');
});

test('a side request uses up no step, and an error with a count gives way to the reply', async () => {
  model.on('fix it', [httpError(500, { times: 1 }), say('Recovered')]);
  expect(await reply([user('fix it')], [])).toContain('Summary');
  expect((await post([user('fix it')])).status).toBe(500);
  expect(await reply([user('fix it')])).toContain('Recovered');
  expect([model.sideRequests.length, model.requests.length]).toEqual([1, 2]);
});

test('a gate holds back the first byte, and a client that leaves does no harm', async () => {
  const hold = gate();
  model.on('fix it', [hold, say('Late')]);
  const leaving = new AbortController();
  const body = JSON.stringify({ messages: [user('fix it')], tools: [{ function: { name: 'bash' } }] });
  const held = fetch(`${model.url}/v1/chat/completions`, { method: 'POST', body, signal: leaving.signal });
  await hold.reached;
  leaving.abort();
  await expect(held).rejects.toThrow('aborted');
  hold.release();
  expect(await reply([user('fix it')])).toContain('Late');
});

test('an error in mid-stream drops the connection', async () => {
  model.on('fix it', [say('Half'), httpError(500)]);
  await expect(reply([user('fix it')])).rejects.toThrow('terminated');
});

test('a request that it cannot read gets a 400 with the cause', async () => {
  const response = await post(undefined);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('cannot read')]);
});
