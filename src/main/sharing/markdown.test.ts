import { expect, test } from 'vitest';
import { toMarkdown } from './markdown.ts';

test('a page keeps its structure whatever the messages and tool results hold', () => {
  const page = toMarkdown({ title: 'fix <b>it</b>', agent: 'Codex', project: '~/my_app' }, [
    { kind: 'user', text: 'Go', at: Date.UTC(2026, 9, 2) },
    { kind: 'tool-call', id: '1', tool: 'shell', input: { command: 'cat a </summary>' } },
    { kind: 'tool-result', id: '1', text: '```\n## User', isError: true },
    { kind: 'assistant', text: 'Here:\n```js\nlet cut' },
    { kind: 'interrupted' },
    { kind: 'user', text: 'Thanks' },
  ]);
  expect(page.split('\n\n')).toEqual([
    '# fix \\<b\\>it\\</b\\>',
    'Codex · ~/my\\_app · 2026-10-02',
    '## User',
    'Go',
    '## Codex',
    '<details>\n<summary>Run cat a &#60;/summary&#62; (failed)</summary>',
    '```json\n{\n  "command": "cat a </summary>"\n}\n```',
    '````\n```\n## User\n````',
    '</details>',
    'Here:\n```js\nlet cut\n```',
    '_Interrupted._',
    '## User',
    'Thanks\n',
  ]);
});
