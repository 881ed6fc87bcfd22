import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeSender } from './email-auth.ts';

const GMAIL = { server: 'imaps://imap.gmail.com' };
const judgeAt = (account, ...results: string[]) =>
  judgeSender(
    [...results.map((value) => `Authentication-Results: ${value}`), 'From: a@example.com'].join('\r\n'),
    ['a@example.com'],
    account,
  );
const judge = (...results: string[]) => judgeAt(GMAIL, ...results);

test("a pass counts only from a server that checks mail, and unchecked mail only on the user's word", () => {
  const [pass, fail] = ['pass', 'fail'].map((outcome) => `mx; dmarc=${outcome} header.from=example.com`);
  const verdicts = (trust) =>
    [[pass], [], [fail]].map((results) =>
      Object.keys(judgeAt({ server: 'imaps://mail.example.net', trust }, ...results)).join(),
    );
  expect(verdicts(undefined)).toEqual(['doubt', 'doubt', 'doubt']);
  expect(verdicts('server')).toEqual(['', 'doubt', 'doubt']);
  expect(verdicts('from')).toEqual(['isUnverified', 'isUnverified', 'doubt']);
  expect(judge().doubt).toBe('the mail server has not checked it');
});

test.each([
  [
    'mx.google.com;\r\n dkim=pass header.i=@example.com header.s=s1;\r\n dmarc=pass (p=NONE) header.from=example.com',
  ],
  [
    'spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=example.com; dkim=none (message not signed) header.d=none;dmarc=bestguesspass action=none header.from=example.com;',
  ],
  ['mx; spf=softfail smtp.mailfrom=list.example.org; dkim=pass header.d=example.com'],
  ['mx; spf=pass smtp.mailfrom="a b"@bounce.example.com'],
  ['mx; arc=none', 'mx; dmarc=pass header.from=example.com'],
  ['mx; dmarc=pass header.from=example.com', 'relay; dmarc=fail'],
  [
    'bimi.icloud.com; bimi=none',
    'arc.icloud.com; arc=none',
    'dmarc.icloud.com; dmarc=pass header.from=example.com',
  ],
])('believes %j', (...results) => expect(judge(...results)).toEqual({}));

test.each([
  ['mx; dmarc=fail header.from=example.com; spf=pass smtp.mailfrom=example.com'],
  ['mx; spf=softfail smtp.mailfrom=example.com; dmarc=none'],
  ['mx; spf=pass smtp.mailfrom=other.org; dkim=pass header.d=notexample.com; dmarc=none'],
  ['mx; spf=pass smtp.mailfrom=example.com@other.org'],
  ['mx; dmarc=pass header.from=other.org'],
  ['mx; none'],
  ['mx; spf=fail', 'mx; dmarc=pass header.from=example.com'],
  ['mx; spf=none', 'other; dmarc=pass header.from=example.com'],
  ['mx; dkim=pass header.d=example.com', 'mx; dmarc=fail'],
  ['mx; spf=none (of (a); dmarc=pass )'],
  ['mx; spf=pass (domain of "x);dmarc=pass ("@other.org) smtp.mailfrom="x);dmarc=pass ("@other.org'],
  ['mx; spf=pass smtp.mailfrom=a@other.org', 'mx; dmarc=pass header.from=example.com'],
  [
    'bimi.icloud.com; bimi=none',
    'dmarc.icloud.com; dmarc=none',
    'spf.icloud.com; spf=pass smtp.mailfrom=example.com',
  ],
])('doubts %j', (...results) => expect(judge(...results).doubt).toBeDefined());

test('doubts a mail with two senders, or a sender that poses as another source', () => {
  expect(
    judgeSender('From: a@example.com\r\nFrom: b@other.org', ['a@example.com'], GMAIL).doubt,
  ).toBeDefined();
  expect(judgeSender('From: x', ['ntfy:phone@ntfy.sh'], GMAIL).doubt).toBeDefined();
  expect(judgeSender('', [], GMAIL).doubt).toBeDefined();
});

test('nothing that the sender writes outweighs a failure', () => {
  const words = [
    '; ',
    'dmarc=pass',
    ' header.from=example.com',
    '(',
    ')',
    '"',
    '\\',
    'dkim=pass header.d=example.com',
  ];
  const text = fc.array(fc.constantFrom(...words)).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (address, own) => {
      const quoted = `${JSON.stringify(address)}@other.org`;
      const real = `mx; spf=fail (domain of ${quoted}) smtp.mailfrom=${quoted}; dmarc=fail header.from=example.com`;
      return !!judge(real, `mx; ${own}`).doubt;
    }),
    { seed: 1, numRuns: 1000 },
  );
});
