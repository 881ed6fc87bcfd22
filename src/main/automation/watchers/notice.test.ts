import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventFrom } from './intake.ts';
import { noticeOf, quote } from './notice.ts';

const marks = fc.constantFrom(
  '@',
  ' @a',
  '$x',
  '`',
  '!x',
  '/clear',
  '"',
  '\\',
  '\n',
  '\r',
  '\x1b[201~',
  '\u202e',
  '\u{e0041}',
  '\u2028',
);
const text = fc.array(fc.oneof(marks, fc.string({ unit: 'binary' }))).map((parts) => parts.join(''));

test('a quoted text reads back as it was', () => {
  fc.assert(
    fc.property(text, (given) => JSON.parse(quote(given)) === given),
    { seed: 1 },
  );
});

test("a notice is one short line in Muster's words, with nothing that an agent or a shell would act on", () => {
  fc.assert(
    fc.property(text, text, text, text, (sender, subject, body, url) => {
      const arrival = {
        key: '',
        sender: `${sender} x`,
        subject,
        body: body.repeat(50),
        url: `https://${url}`,
      };
      const notice = noticeOf([{ ...eventFrom('hook', 'webhook', arrival), id: 1 }]);
      expect(notice).toMatch(
        /^Outside event; [^"]*"(\\.|[^"\\])*": "(\\.|[^"\\])*" \(event 1.*NUMBER$|\] x: "/,
      );
      expect(notice).not.toMatch(/[@$`\p{Cc}\p{Cf}\u2028]|!\w/u);
      expect(notice.length).toBeLessThan(4000);
    }),
    { seed: 1 },
  );
});
