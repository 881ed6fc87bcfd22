/** The sample repositories: each file's text, by its path. */
export const REPOS = {
  api: {
    'package.json': '{ "name": "api", "private": true, "type": "module" }\n',
    'src/auth/token.ts': `export interface Token {
  value: string;
  refreshToken: string;
  /** Seconds since the epoch. */
  expiresAt: number;
}

export function isExpired(token: Token) {
  return token.expiresAt < Date.now();
}
`,
    'src/auth/session.ts': `import { isExpired, type Token } from './token.ts';

export async function current(token: Token, renew: (refreshToken: string) => Promise<Token>) {
  return isExpired(token) ? renew(token.refreshToken) : token;
}
`,
    'migrations/013_orders.sql':
      'CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint, created_at timestamptz);\n',
  },
  storefront: {
    'package.json': '{ "name": "storefront", "private": true, "type": "module" }\n',
    'src/theme.css': ':root {\n  --page: #ffffff;\n  --text: #16181d;\n}\n',
    'src/product-card.tsx': `export function ProductCard({ name, image }: { name: string; image: string }) {
  return (
    <figure>
      <img src={image} alt={name} />
      <figcaption>{name}</figcaption>
    </figure>
  );
}
`,
  },
  infra: {
    'staging/database.tf':
      'module "database" {\n  source         = "../modules/postgres"\n  engine_version = "15"\n}\n',
  },
};

export type RepoName = keyof typeof REPOS;

const TOKEN = REPOS.api['src/auth/token.ts'];
const OLD_CHECK = '  return token.expiresAt < Date.now();';

/** Uncommitted work in two worktrees of `api`. Both change the same line, so they conflict. */
export const TOKEN_FIX = {
  'src/auth/token.ts': `const CLOCK_SKEW_MS = 30_000;\n\n${TOKEN}`.replace(
    OLD_CHECK,
    '  const expiresAtMs = token.expiresAt * 1000;\n  return expiresAtMs - CLOCK_SKEW_MS < Date.now();',
  ),
  'src/auth/session.test.ts': `import { expect, test } from 'vitest';
import { isExpired } from './token.ts';

test('keeps a fresh token', () => {
  const expiresAt = Date.now() / 1000 + 3600;
  expect(isExpired({ value: 'a', refreshToken: 'b', expiresAt })).toBe(false);
});
`,
};

export const TOKEN_LIMITS = {
  'src/auth/token.ts': TOKEN.replace(
    OLD_CHECK,
    '  return isOverLimit(token) || token.expiresAt < Date.now();',
  ),
};
