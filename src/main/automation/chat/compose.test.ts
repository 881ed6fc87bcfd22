import { expect, test } from 'vitest';
import type { PendingQuestion } from '../../../shared/session.ts';
import { compose } from './compose.ts';

const item = { id: 'a:q1', kind: 'permission', title: 'api', summary: 'Run make', at: 0 } as const;
const asking = (more: Partial<PendingQuestion>) =>
  compose({ item, draft: '', question: { id: '1', kind: 'permission', summary: 'Run make', ...more } });

test('a request has buttons only with all of it shown', () => {
  expect(
    asking({ detail: 'make\nmake install', tool: 'Bash', otherInput: '{"sandbox":false}' }),
  ).toMatchObject({
    text: 'api wants to run:\n\nmake\nmake install\n\nWith these arguments to Bash:\n{"sandbox":false}',
    buttons: [{ label: 'Approve' }, { label: 'Deny' }],
  });
  expect(asking({ detail: 'make', isPartial: true })).toEqual({
    text: expect.stringContaining('Only its terminal'),
  });
  expect(asking({ detail: 'make '.repeat(3000) })).toEqual({
    text: expect.stringContaining('too long to show'),
  });
});

test("an option's whole text is shown, and the one for the user's own words is no button", () => {
  const options = ['A long option '.repeat(9), 'Type something', 'Blue'];
  const { text, buttons } = asking({
    kind: 'question',
    options,
    freeform: 2,
    descriptions: { Blue: 'Calm' },
  });
  expect(text).toContain(`1. ${options[0]}\n3. Blue: Calm`);
  expect(buttons?.map(({ action }) => action)).toEqual([1, 3].map((number) => ({ kind: 'option', number })));
});

test('a word that a summary has cut short is left out, as it may be the start of a secret', () => {
  const summary = 'Fetch the page with TOKEN=swordf…';
  const posts = [
    asking({ summary, detail: 'the page' }),
    asking({ summary, kind: 'question', options: ['Yes'] }),
    compose({ item: { ...item, summary }, draft: '' }),
    compose({ item: { ...item, kind: 'failure', summary }, draft: '' }),
  ];
  for (const { text } of posts) expect(text).toContain('Fetch the page with …');
});
