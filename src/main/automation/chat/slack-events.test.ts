import fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageIn, pressIn, typedText } from './slack-events.ts';

test('what the user typed comes back from what Slack makes of it', () => {
  const escape = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const typed = fc
    .array(fc.constantFrom('a', '&', '<', '>', '|', '&lt;', '&amp;', ' '))
    .map((all) => all.join(''));
  fc.assert(
    fc.property(typed, (text) => typedText(escape(text)) === text),
    { seed: 8 },
  );
  expect(
    typedText(
      'see <http://README.md|README.md>, <https://example.com/?a=1&amp;b=2> and <https://example.com|this>',
    ),
  ).toBe('see README.md, https://example.com/?a=1&b=2 and this (https://example.com)');
});

test('bots, edits and payloads of any other shape are not heard', () => {
  const message = { type: 'message', user: 'U1', channel: 'D1', ts: '1700000000.000100', text: 'hello' };
  expect(messageIn(message)).toMatchObject({ text: 'hello', at: 1_700_000_000_000 });
  expect(messageIn({ ...message, bot_id: 'B1' })).toBeUndefined();
  expect(messageIn({ ...message, subtype: 'message_changed' })).toBeUndefined();
  fc.assert(
    fc.property(fc.jsonValue(), (value) => !messageIn(value) && !pressIn(value)),
    { seed: 8 },
  );
});
