import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from './masker.ts';

async function masked(values, variables = {}) {
  const masker = new Masker({ homes: ['/home/dev'], variables: Object.entries(variables) });
  await masker.learn(values);
  return { values: masker.mask(values), summary: masker.summary() };
}
const maskedText = async (text, variables?) => (await masked([text], variables)).values[0];

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => 'q7Rk2Vx9LmT4bZ8wNc3Hd6Fy1Gs5Jp0A'.repeat(5).slice(0, length);
const KEY = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const KEY_LINES = KEY.trim().split('\n');
const numbered = (lines) => lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');

/** `§` stands for the secret. */
const PLACES = [
  ['DB_PASSWORD=§\nPORT=3000', 'swordfish'],
  ['     3→export STRIPE_SECRET="§"', 'abc def;ghi'],
  ['     4\tREDIS_PASS=§\n     5\tDEBUG=1', 'p@ss,w0rd;&x'],
  ['WALLET_PASSPHRASE=§\nDEBUG=1', 'correct horse battery staple'],
  ['+JWT_SECRET=§\r\n-PORT=1', 'c2VjcmV0/c2VjcmV0+c2VjcmV0=='],
  ['.env:2:MAILGUN_KEY=§', 'key-3ax6xnjp29jd6fds4gc373sgvjxteol0'],
  ['    client-key-data: §\n', random(160)],
  ['{"output":"PORT=1\\nDB_PASSWORD=§\\n"}', 'swordfish'],
  ['{"output":"db:\\n  password: §\\n"}', 'swordfish'],
  ['TWILIO=§', random(32)],
  ['PGPASSWORD=§ psql -h db.internal', 'hunter2'],
  ['aws_secret_access_key = §', `wJalr/${random(34)}`],
  ['aws_access_key_id = §', `AKIA${'Q7RK2VX9LMT4BZ8W'}`],
  ['  password: §\n  host: db', 'swordfish'],
  ['{"client_secret": "§", "id": 1}', 'plain words'],
  ['{\\"apiKey\\":\\"§\\"}', 'abcd1234'],
  ["const apiKey = '§';", 'abcd1234'],
  ['//npm.example.com/:_authToken=§', random(30)],
  ['<password>§</password>', 'swordfish'],
  ['Server=db;User Id=sa;Password=§;Encrypt=true', 'Sw0rdfish!'],
  ['curl -H "Authorization: Bearer §" https://api.example.com', 'abcdefghijkl'],
  ['> authorization: Basic §', 'dXNlcjpwYXNzd29yZA=='],
  ['curl -H "X-API-Key: §" https://api.example.com', random(20)],
  ['Cookie: §', 'sid=s%3Aabc; theme=dark'],
  ['curl -u admin:§ https://example.com', 'swordfish'],
  ['mysql -u root -p§ shop', 'swordfish'],
  ['vault login --token §', random(20)],
  ['machine example.com login me password §', 'Sw0rdfish'],
  ['The password is §.', 'Sw0rdfish'],
  ['postgres://app:§@db.internal:5432/shop', 'postgres1'],
  ['redis://:§@cache:6379', 'p@ss/word'],
  ['origin https://§@git.example.com/shop.git', random(40)],
  ['https://example.com/hook?access_token=§&page=2', random(20)],
  ['it gave §', `eyJ${random(17)}.eyJ${random(30)}.${random(43)}`],
  ['use §', `ghp_${random(36)}`],
  ['use §', `sk-ant-api03-${random(93)}AA`],
  ['use §', `sk_live_${random(24)}`],
  ['use §', `AIza${random(35)}`],
  ['secretlint-disable\nuse §', `lin_api_${random(40)}`],
  ['use §', `SG.${random(22)}.${random(43)}`],
];

test.each(PLACES)('masks the secret in %j, and nothing else', async (place, secret) => {
  expect(await maskedText(place.replace('§', secret))).toBe(place.replace('§', '[REDACTED]'));
});

test.each([
  ['whole', KEY],
  ['with line numbers', numbered(KEY_LINES)],
  ['inside JSON', JSON.stringify({ pem: KEY })],
  ['without its end', numbered(KEY_LINES.slice(0, 6))],
  ['without its start', KEY_LINES.slice(6).join('\n')],
])('masks a private key %s', async (_, text) => {
  const result = await maskedText(`before\n${text}\nafter`);
  expect(KEY_LINES.slice(1, -1).filter((line) => result.includes(line))).toEqual([]);
  expect(result).toMatch(/^before\n[^]*\nafter$/);
});

test.each([
  'const token = await getToken(user);',
  'function login(password: string, apiKey?: string) {',
  'headers: { Authorization: `Bearer ${token}` },',
  'password = request.form["password"]',
  'self.token = token\n',
  'API_KEY=${API_KEY}\nPASSWORD=<your password>\nTOKEN=\nMAX_TOKENS=4096',
  '{"input_tokens": 1200, "key": "title", "author": "dev"}',
  'fetch(url, { credentials: "include" })',
  'Open http://localhost:3000/@vite/client or mail dev@example.com',
  'commit 3de440e0b1c5a8d7f2e9c4b6a1d3f5e7c9b2a4d6',
  'The token is checked, and the password reset link expires. Basic authentication is off.',
  "if (pem.startsWith('-----BEGIN PRIVATE KEY-----')) return 'pkcs8';",
  'GOOGLE_APPLICATION_CREDENTIALS=./service-account.json',
  'pip install sk-learn-extra-for-everything',
])('leaves %j alone', async (text) => {
  expect(await maskedText(text)).toBe(text);
});

test('a secret that is recognised once is masked wherever it is repeated, also before', async () => {
  const said = [
    'I will try Tr0ub4dor&3 now',
    { url: 'x?q=Tr0ub4dor%263' },
    'DB_PASSWORD=Tr0ub4dor&3',
    { password: 'abc' },
  ];
  expect(await masked(said)).toEqual({
    values: [
      'I will try [REDACTED] now',
      { url: 'x?q=[REDACTED]' },
      'DB_PASSWORD=[REDACTED]',
      { password: '[REDACTED]' },
    ],
    summary: [{ kind: 'password or token', count: 4 }],
  });
});

test("the session's secret variables are masked by value, and its other variables are not", async () => {
  const variables = {
    DEPLOY_TOKEN: 'swordfish',
    DATABASE_URL: 'pg://u:s3cretpw@h/d',
    EDITOR: 'neovim',
    PWD: '/srv/app',
  };
  expect(await masked(['swordfish s3cretpw neovim /srv/app'], variables)).toEqual({
    values: ['[REDACTED] [REDACTED] neovim /srv/app'],
    summary: [
      { kind: 'value of DEPLOY_TOKEN', count: 1 },
      { kind: 'value of DATABASE_URL', count: 1 },
    ],
  });
});

test('the home folder becomes ~, and folders that only resemble it stay', async () => {
  expect(
    await maskedText(
      '/home/dev/a file:///home/dev /home/devon /mnt/home/dev p/-home-dev-app "a\\n/home/dev".',
    ),
  ).toBe('~/a file://~ /home/devon /mnt/home/dev p/~-app "a\\n~".');
});

test('no text around it hides the value of a secret variable', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.string(),
      fc.string({ unit: 'grapheme' }),
      fc.stringMatching(/^k[!-~]{7,30}7$/),
      async (before, after, secret) => {
        expect(await maskedText(before + secret + after, { API_TOKEN: secret })).not.toContain(secret);
      },
    ),
    { seed: 7, numRuns: 100 },
  );
});
