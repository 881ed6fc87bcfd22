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
