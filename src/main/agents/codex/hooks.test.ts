import { expect, test } from 'vitest';
import { readHook } from './hooks.ts';

test('an edit is asked for by its files, with the whole patch', () => {
  const command = '*** Begin Patch\n*** Update File: src/a.ts\n+x\n*** Add File: b.ts\n*** End Patch';
  const hook = {
    hook_event_name: 'PermissionRequest',
    session_id: 'a',
    tool_name: 'apply_patch',
    tool_input: { command },
  };
  expect(readHook(hook)).toMatchObject([{ question: { summary: 'Edit a.ts, b.ts', detail: command } }]);
});

test('neither a sub-agent nor an unsaved side conversation becomes the session’s', () => {
  const hook = { hook_event_name: 'UserPromptSubmit', session_id: 'a', prompt: 'hi' };
  expect(readHook({ ...hook, agent_id: 'b', transcript_path: '/b.jsonl' })).toEqual([
    { kind: 'sub-agent', transcriptPath: '/b.jsonl' },
  ]);
  expect(readHook({ ...hook, transcript_path: null })).toEqual([{ kind: 'prompted', text: 'hi' }]);
});
