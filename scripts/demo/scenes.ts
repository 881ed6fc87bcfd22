import type { SessionState } from '../../src/shared/session.ts';
import { toolUse, type SceneStep } from './output.ts';
import { type RepoName, TOKEN_FIX, TOKEN_LIMITS } from './repos.ts';

/** One session of the demo. */
export interface Scene {
  title: string;
  repo: RepoName;
  group: string;
  /** The state that it settles in. */
  state: SessionState;
  task?: string;
  steps?: SceneStep[];
  /** A real shell, not the stand-in. */
  shell?: true;
  /** It works in a worktree of its own, where these files have this text. */
  worktree?: Record<string, string>;
}

const MINUTE = 60_000;
const ALL_DAY = 24 * 60 * MINUTE;

const AUDIT = [
  'I compared the lock files with the published advisories.',
  '',
  '| Package | From | To | Why |',
  '| --- | --- | --- | --- |',
  '| `jwt-verify` | 4.1.0 | 4.1.3 | **Accepts unsigned tokens** |',
  '| `pg-pool` | 2.8.0 | 3.0.1 | Leaks a connection on timeout |',
  '| `resize` | 0.9.2 | 1.2.0 | No longer maintained |',
  '',
  '### Next',
  '',
  '- [x] The tests pass with all three',
  '- [ ] `pg-pool` 3 renames `idleTimeout`, which staging sets',
  '',
  '```sh',
  'npm install jwt-verify@4.1.3',
  '```',
  '',
  'Shall I ship the first one today, by itself?',
].join('\n');

/** The first three fill the first tab. */
export const SCENES: Scene[] = [
  {
    title: 'token refresh',
    worktree: TOKEN_FIX,
    repo: 'api',
    group: 'backend/auth',
    state: 'working',
    task: 'Users keep getting signed out. Fix it.',
    steps: [
      { say: 'I will start with how a session is renewed.' },
      toolUse('Search', '"refreshToken" in src/', 'src/auth/session.ts:4', 'src/auth/token.ts:3'),
      toolUse('Read', 'src/auth/token.ts', '10 lines'),
      {
        say: 'expiresAt is in seconds but is compared with Date.now(),\n  so a fresh token already looks expired.',
      },
      toolUse(
        'Edit',
        'src/auth/token.ts',
        '  export function isExpired(token: Token) {',
        '-   return token.expiresAt < Date.now();',
        '+   const expiresAtMs = token.expiresAt * 1000;',
        '+   return expiresAtMs - CLOCK_SKEW_MS < Date.now();',
        '  }',
      ),
      toolUse(
        'Run',
        'npm test -- auth',
        '✓ renews a token that is about to expire',
        '✓ keeps a fresh token',
        '✓ signs out when the renewal is refused',
        '3 passed in 0.41s',
      ),
      { say: 'That fixes it. Next, a test for two renewals at once.' },
      { activity: 'Edit session.test.ts', work: ALL_DAY },
    ],
  },
  {
    title: 'orders index',
    repo: 'api',
    group: 'backend',
    state: 'blocked',
    task: 'The orders page is slow. Speed it up.',
    steps: [
      toolUse(
        'Run',
        'npm run db:explain orders',
        'Seq Scan on orders (rows=1204331)',
        'Execution time: 2140 ms',
      ),
      toolUse(
        'Write',
        'migrations/014_orders.sql',
        '+ CREATE INDEX orders_by_customer',
        '+   ON orders (customer_id, created_at);',
      ),
      { ask: 'npm run db:migrate' },
      { activity: 'Run npm run db:migrate', work: 3000 },
      toolUse(
        'Run',
        'npm run db:explain orders',
        'Index Scan using orders_by_customer',
        'Execution time: 4 ms',
      ),
      { done: 'ok', summary: 'The orders query takes 4 ms, down from 2.1 s' },
    ],
  },
  {
    title: 'dark mode',
    repo: 'storefront',
    group: 'web',
    state: 'finished',
    task: 'Add a dark theme.',
    steps: [
      toolUse(
        'Edit',
        'src/theme.css',
        '+ @media (prefers-color-scheme: dark) {',
        '+   :root { --page: #16181d; }',
        '+ }',
      ),
      toolUse('Run', 'npm test', '✓ 48 passed in 3.2s'),
      { done: 'ok', summary: 'Dark theme added' },
    ],
  },
  {
    title: 'rate limits',
    worktree: TOKEN_LIMITS,
    repo: 'api',
    group: 'backend/auth',
    state: 'working',
    task: 'Limit sign-in attempts to five a minute.',
    steps: [
      toolUse('Read', 'src/auth/session.ts', '5 lines'),
      toolUse('Edit', 'src/server.ts', "+ app.use('/sign-in', rateLimit({ perMinute: 5 }));"),
      // Ends while the user watches, to show a notification.
      { activity: 'Run npm test', work: 2 * MINUTE },
      toolUse('Run', 'npm test', '✓ refuses the sixth attempt', '✓ forgets attempts after a minute'),
      { done: 'ok', summary: 'Sign-in is limited to five attempts a minute' },
    ],
  },
  {
    title: 'flaky checkout test',
    repo: 'storefront',
    group: 'web',
    state: 'finished',
    task: 'Make the checkout test pass reliably.',
    steps: [
      toolUse(
        'Run',
        'npm test -- checkout',
        '✓ adds an item to the cart',
        '✗ pays by card: 401 Unauthorized',
      ),
      { say: 'The test key of the payment service has expired. I cannot renew it.' },
      { done: 'fail', summary: 'The payment test key has expired' },
    ],
  },
  {
    title: 'upgrade postgres',
    repo: 'infra',
    group: 'platform',
    state: 'failed',
    task: 'Plan the upgrade of the staging database.',
    steps: [toolUse('Run', 'terraform plan', 'Refreshing state…', 'The state is locked'), { exit: 1 }],
  },
  {
    title: 'invoice export',
    repo: 'api',
    group: 'backend',
    state: 'blocked',
    task: 'Export invoices as CSV.',
    steps: [
      toolUse('Search', '"currency" in src/', 'src/server.ts:12'),
      { question: 'Should amounts be in cents, or in euros with two decimals?' },
      { activity: 'Edit export.ts', work: 4000 },
      { done: 'ok', summary: 'Invoices can be exported as CSV' },
    ],
  },
  {
    title: 'dependency audit',
    repo: 'infra',
    group: 'platform',
    state: 'finished',
    task: 'Which packages need an upgrade?',
    steps: [{ print: AUDIT }, { done: 'ok', summary: 'Three upgrades, one of them urgent' }],
  },
  {
    title: 'search ranking',
    repo: 'storefront',
    group: 'web',
    state: 'failed',
    task: 'Rank products in stock first.',
    steps: [
      toolUse('Read', 'src/product-card.tsx', '8 lines'),
      { error: 'API error 529: the model is overloaded' },
    ],
  },
  { title: 'code review', repo: 'api', group: 'backend', state: 'idle' },
  {
    title: 'product images',
    repo: 'storefront',
    group: 'web',
    state: 'working',
    task: 'Load product images lazily.',
    steps: [
      toolUse('Search', '"<img" in src/', 'src/product-card.tsx:4'),
      toolUse(
        'Edit',
        'src/product-card.tsx',
        '- <img src={image} alt={name} />',
        '+ <img src={image} alt={name} loading="lazy" />',
      ),
      { activity: 'Run npm run build', work: ALL_DAY },
    ],
  },
  { title: 'shell', repo: 'infra', group: 'platform', state: 'idle', shell: true },
];
