import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharing } from './sharing.ts';

const id = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
const record = (number, parent, type, content, more = {}) => ({
  uuid: id(number),
  parentUuid: parent === null ? null : id(parent),
  type,
  message: { role: type, content },
  ...more,
});
const select = (records) => sharing.select(records, { thinking: false, media: false });

test('only the conversation is kept, and its chain of parents stays whole', () => {
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
  const { records, mediaLeftOut } = select([
    { type: 'permission-mode', permissionMode: 'bypassPermissions' },
    record(1, null, 'user', [{ type: 'text', text: 'Look' }, image], { permissionMode: 'bypassPermissions' }),
    record(2, 1, 'attachment', '', { attachment: { type: 'environment', secret: 1 } }),
    record(3, 2, 'assistant', [{ type: 'thinking', thinking: 'Hm', signature: 'x' }]),
    record(4, 3, 'assistant', [{ type: 'tool_use', id: 't1', name: 'Edit', input: { file_path: '/a' } }]),
    record(5, 4, 'user', [{ type: 'tool_result', tool_use_id: 't1', content: [image] }], {
      toolUseResult: {},
    }),
    record(6, 5, 'attachment', '', { attachment: { type: 'queued_command', prompt: 'And this' } }),
    record(7, 6, 'attachment', '', {
      attachment: { type: 'queued_command', prompt: 'ls', commandMode: 'bash' },
    }),
    record(8, 7, 'assistant', [
      { type: 'tool_use', id: 't2', name: 'Bash', input: { command: 'never answered' } },
    ]),
    record(9, 8, 'assistant', 'Done'),
  ]);
  expect(records.map(({ uuid, parentUuid }) => [uuid, parentUuid])).toEqual([
    [id(1), null],
    [id(4), id(1)],
    [id(5), id(4)],
    [id(6), id(5)],
    [id(9), id(6)],
  ]);
  expect(JSON.stringify(records)).not.toMatch(/bypass|toolUseResult|AAAA|never answered/);
  expect(mediaLeftOut).toBe(2);
  expect(sharing.modifiedFiles(records)).toEqual(['/a']);
});

test('whatever the records, each parent comes before its child, and selecting again changes nothing', () => {
  const small = fc.integer({ min: 0, max: 6 });
  const type = fc.constantFrom('user', 'assistant', 'system', 'attachment');
  const linked = fc.tuple(small, fc.option(small), type, fc.oneof(fc.string(), fc.jsonValue()));
  fc.assert(
    fc.property(
      fc.array(
        fc.oneof(
          fc.jsonValue(),
          linked.map((fields) => record(...fields)),
        ),
      ),
      (source) => {
        const { records } = select(source);
        const ids = records.map(({ uuid }) => uuid);
        expect(
          records.filter(({ parentUuid }, at) => parentUuid && !ids.slice(0, at).includes(parentUuid)),
        ).toEqual([]);
        expect(select(records).records).toEqual(records);
      },
    ),
    { seed: 7, numRuns: 200 },
  );
});

test("a transcript goes where Claude Code keeps the project's", () => {
  const place = { id: id(1), folder: '/c', cwd: '/home/dev/my.proj_x y-é日😀' };
  expect(sharing.transcriptFor([], place).path).toBe(`/c/projects/-home-dev-my-proj-x-y-----/${id(1)}.jsonl`);
});

test.each(['2026-10-02 09:00:00Z', '2026-10-02T11:00:00+0200'])(
  'the time %s is kept as the same instant',
  (timestamp) => {
    const { records } = select([record(1, null, 'user', 'One', { timestamp }), record(2, 1, 'user', 'Two')]);
    expect(records.map((one) => one.timestamp)).toEqual(Array(2).fill('2026-10-02T09:00:00.000Z'));
  },
);

test('a compaction still names the messages that it preserved', () => {
  const preservedSegment = { headUuid: id(2), anchorUuid: id(6), tailUuid: id(4) };
  const preservedMessages = { anchorUuid: id(6), uuids: [id(2), id(3), id(4)] };
  const compactMetadata = { trigger: 'auto', preTokens: 9, preservedSegment, preservedMessages };
  const { records } = select([
    record(1, null, 'user', 'Old'),
    record(2, 1, 'assistant', [{ type: 'thinking', thinking: 'Hm' }]),
    record(3, 2, 'assistant', 'Recent'),
    record(4, 3, 'system', '', { subtype: 'turn_duration' }),
    record(5, null, 'system', '', { subtype: 'compact_boundary', compactMetadata }),
    record(6, 5, 'user', 'Summary', { isCompactSummary: true }),
  ]);
  expect(records[2].compactMetadata).toMatchObject({
    preservedSegment: { headUuid: id(3), anchorUuid: id(6), tailUuid: id(3) },
    preservedMessages: { uuids: [id(3)] },
  });
});
