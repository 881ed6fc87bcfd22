import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editJson, readJson } from './json-edit.ts';

const name = fc.stringMatching(/^[a-c"/,{]{1,2}$/);
const servers = fc.dictionary(name, fc.record({ url: fc.constantFrom('http://x', '},', '') }), {
  minKeys: 1,
  noNullPrototype: true,
});
const layout = fc.constantFrom<(value: object) => string>(
  (value) => JSON.stringify(value),
  (value) => JSON.stringify(value, null, '\t'),
  (value) => JSON.stringify(value, null, 2).replaceAll('\n', ' // note\n'),
  (value) => JSON.stringify(value, null, 2).replace(/([}"])\n/g, '$1, /* note */\n'),
);
const notes = (text: string) => text.split('note').length;

test('adding an entry and removing it again gives the same text', () => {
  fc.assert(
    fc.property(servers, layout, (mcpServers, write) => {
      const text = write({ before: 1, mcpServers, after: {} });
      const added = editJson(text, 'mcpServers', 'new', { args: ['x'] });
      expect(readJson(added)).toEqual({
        before: 1,
        mcpServers: { ...mcpServers, new: { args: ['x'] } },
        after: {},
      });
      expect(editJson(added, 'mcpServers', 'new', undefined)).toBe(text);
    }),
    { seed: 1 },
  );
});

test('removing any entry keeps the others, and the comments around it', () => {
  fc.assert(
    fc.property(servers, layout, fc.nat(), (mcpServers, write, choice) => {
      const names = Object.keys(mcpServers);
      const chosen = names[choice % names.length]!;
      const { [chosen]: _, ...others } = mcpServers;
      const text = editJson(write({ mcpServers }), 'mcpServers', chosen, { url: 'plain' });
      const removed = editJson(text, 'mcpServers', chosen, undefined);
      expect(readJson(removed)).toEqual({ mcpServers: others });
      expect(notes(removed)).toBe(notes(text));
    }),
    { seed: 1 },
  );
});

test('a key that stands twice is refused, as programs differ on which counts', () => {
  expect(() => editJson('{"mcpServers": {}, "mcpServers": {}}', 'mcpServers', 'a', {})).toThrow('twice');
});

test.each([
  ['```json\n{}\n```', 'line 1 is not valid JSON (it is a Markdown code fence'],
  ['{\n\u00a0"mcpServers": {}}', 'line 2 is not valid JSON (it holds a no-break'],
  ['{\n  “mcpServers”: {}}', 'line 2 is not valid JSON (it has curly quotes'],
])('a fault from a copy and paste is named: %j', (text, cause) => {
  expect(() => readJson(text)).toThrow(cause);
});
