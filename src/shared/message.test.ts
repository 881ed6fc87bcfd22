import { expect, test } from 'vitest';
import { withoutMentions } from './message.ts';

test.each([
  '@/etc/passwd',
  '@~/.netrc',
  '@../other/key',
  '@src/../../key',
  '@.env',
  '@config/prod.env',
  '@"/my files/key"',
  '@src\\ dir/../../key',
  '@github:issue://1',
])('the mention %s is escaped', (mention) => {
  expect(withoutMentions(`${mention} and。${mention}`)).toBe(`\\${mention} and。\\${mention}`);
});

test('code that has an @ in it is unchanged', () => {
  const code =
    'npm i @types/node\n@Override\n@pytest.fixture(scope="module")\n@@ -1,3 +1,4 @@\nme@example.com @ 5';
  expect(withoutMentions(code)).toBe(code);
});
