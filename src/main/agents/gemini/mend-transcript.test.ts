import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { conversations } from './conversations.ts';
import { mendTranscript } from './mend-transcript.ts';

const ID = '12345678-90ab';
const PROMPT = '{"id":"1","type":"user","content":"Hello"}\n';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-mend-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const chats = join(folder, 'tmp/app/chats');
  mkdirSync(chats, { recursive: true });
  const path = join(chats, 'session-2-12345678.jsonl');
  const mend = (event) =>
    mendTranscript({ hook_event_name: event, session_id: ID, transcript_path: path, cwd: '/app' });
  return { folder, chats, path, mend };
}

test.for([
  ['is not there yet', undefined],
  ['has begun without one', PROMPT.repeat(100)],
])('a transcript that %s gets one header, and is found', async ([, text]) => {
  const { folder, path, mend } = scratch();
  if (text) writeFileSync(path, text);
  for (const event of ['BeforeAgent', 'BeforeTool', 'AfterAgent']) await mend(event);
  expect(readFileSync(path, 'utf8').replace(/.*sessionId.*\n/, '')).toBe(text ?? '');
  expect(await conversations.open({ id: ID, folder })).toMatchObject({ path });
});

test('no blank file is made at the start, or beside the real one', async () => {
  const { chats, mend } = scratch();
  await mend('SessionStart');
  writeFileSync(join(chats, 'session-1-12345678.jsonl'), PROMPT);
  await mend('BeforeAgent');
  expect(readdirSync(chats)).toEqual(['session-1-12345678.jsonl']);
});
