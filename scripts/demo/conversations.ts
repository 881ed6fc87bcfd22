import { join } from 'node:path';
import { type Step, type Tool, transcript } from '../../test/history/transcripts.ts';

const HOUR_MS = 60 * 60_000;

const RENEWAL: Step[] = [
  { user: 'Users are signed out at random, mostly with two tabs open. Find out why.' },
  { say: 'I will start with how a session is renewed.' },
  {
    run: 'rg -n renewSession src',
    output: 'src/auth/token.ts:41:export async function renewSession(user: User) {',
  },
  {
    run: 'npm test -- auth',
    output: 'FAIL two renewals at once\n  invalid_grant: refresh_token was already used',
  },
  {
    say: [
      'Both tabs renew at the same moment. A **refresh token** works once, so the second request gets `invalid_grant` and signs the user out.',
      'Sharing one renewal fixes it:',
      '```ts\nlet renewal: Promise<Tokens> | undefined;\n\nexport function renewSession(user: User) {\n  renewal ??= exchange(user.refreshToken).finally(() => (renewal = undefined));\n  return renewal;\n}\n```',
    ].join('\n\n'),
  },
  { user: 'Do that, and cover it with a test.' },
  { run: 'npm test -- auth', output: '14 passed' },
  { say: 'Done:\n\n- `renewSession` shares a renewal that is under way\n- a new test renews twice at once' },
];

const OTHERS: [Tool, project: string, Step, Step][] = [
  [
    'codex',
    'api',
    { user: 'Rotate the signing keys without downtime' },
    { say: 'Old keys stay valid until the last refresh token signed with them expires.' },
  ],
  [
    'gemini',
    'website',
    { user: 'Write the page on authentication' },
    { say: 'It now explains when to store a refresh token, and when not to.' },
  ],
  [
    'pi',
    'api',
    { user: 'Sign-ins expire at once on staging' },
    { say: 'Its clock is five minutes fast, so each new `refresh_token` looks expired.' },
  ],
  [
    'opencode',
    'mobile',
    { user: 'Keep people signed in after an update' },
    { say: 'The update wiped the keychain entry that `getRefreshToken` reads.' },
  ],
  [
    'claude',
    'api',
    { user: 'Why is the nightly clean-up so slow?' },
    { run: 'psql -f explain.sql', output: 'Seq Scan on refresh_tokens  (rows=4210553)' },
  ],
];

/** Past conversations of all five agents, for the History page. */
export function seedConversations(home: string): void {
  const place = (project: string, hours: number): { cwd: string; at: number } => ({
    cwd: join(home, 'code', project),
    at: Date.now() - hours * HOUR_MS,
  });
  transcript(home, 'claude', place('api', 1)).add(...RENEWAL);
  for (const [index, [tool, project, ...steps]] of OTHERS.entries())
    transcript(home, tool, place(project, 30 * 2 ** index)).add(...steps);
}
