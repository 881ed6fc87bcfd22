import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHook } from './hooks.ts';
import { entriesOf } from './transcript.ts';

const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
const assistant = (block, more = {}) => ({ type: 'assistant', message: { content: [block] }, ...more });

test.each([
  [user('Fix it'), { kind: 'user', text: 'Fix it' }],
  [user([{ type: 'text', text: '[Request interrupted by user]' }]), { kind: 'interrupted' }],
  [
    user([
      { type: 'tool_result', tool_use_id: 't', content: [{ type: 'text', text: 'No' }], is_error: true },
    ]),
    { kind: 'tool-result', id: 't', text: 'No', isError: true },
  ],
  [assistant({ type: 'thinking', thinking: 'Hm' }), { kind: 'reasoning', text: 'Hm' }],
  [
    assistant({ type: 'tool_use', id: 't', name: 'Bash', input: { command: 'ls' } }),
    { kind: 'tool-call', id: 't', tool: 'Bash', input: { command: 'ls' } },
  ],
  [
    assistant({ type: 'text', text: 'API Error: 400' }, { isApiErrorMessage: true }),
    { kind: 'error', text: 'API Error: 400' },
  ],
  [
    {
      type: 'assistant',
      timestamp: '1970-01-01T00:00:01Z',
      message: {
        id: 'm',
        model: 'x',
        content: [],
        usage: { input_tokens: 1, output_tokens: 2, cache_read_input_tokens: 3 },
      },
    },
    { kind: 'usage', at: 1000, id: 'm', model: 'x', input: 1, output: 2, cacheRead: 3, cacheWrite: 0 },
  ],
])('reads %j', (record, entry) => {
  expect(entriesOf(record)).toEqual([entry]);
});

test.each([
  user('<command-name>/clear</command-name>'),
  user('A summary', { isCompactSummary: true }),
  assistant({ type: 'text', text: 'From a sub-agent' }, { isSidechain: true }),
  { type: 'api-request-blob', message: { role: 'user', content: 'Not a turn' } },
  assistant({ type: 'something-new' }),
])('passes over %j', (record) => {
  expect(entriesOf(record)).toEqual([]);
});

test('no JSON makes the transcript or hook reader throw', () => {
  const shaped = fc.record({
    type: fc.constantFrom('user', 'assistant'),
    message: fc.record({ content: fc.jsonValue(), usage: fc.jsonValue() }),
    session_id: fc.constant('s'),
    hook_event_name: fc.constantFrom('PermissionRequest', 'PreToolUse', 'Stop'),
    tool_input: fc.option(fc.jsonValue(), { nil: undefined }),
  });
  const property = fc.property(fc.oneof(fc.jsonValue(), shaped), (json) => {
    expect([entriesOf(json), readHook(json)]).toEqual([expect.any(Array), expect.any(Array)]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
