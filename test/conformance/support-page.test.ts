import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { PROFILES } from './profiles/index.ts';
import { SCENARIOS } from './suite.ts';

const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function supportPage(): string {
  const table = [
    row(['Scenario', ...PROFILES.map(({ label }) => label)]),
    row(['', ...PROFILES].map(() => '---')),
    row(['Version tested', ...PROFILES.map(({ version }) => version)]),
    ...Object.keys(SCENARIOS).map((title) =>
      row([title, ...PROFILES.map(({ lacks }) => (lacks?.[title] ? 'n/a' : '✓'))]),
    ),
  ];
  const reasons = PROFILES.flatMap(({ label, lacks = {} }) =>
    Object.entries(lacks).map(([title, reason]) => `- ${label}, ${title.toLowerCase()}: ${reason}`),
  );
  return [
    '<!-- Generated from test/conformance. Rewrite it with: npm test -- test/conformance/support -u -->',
    '# What is tested with each agent',
    'A tick is a test that drives the real CLI against a mock model, and checks the state and the exact events.\n' +
      'The scenarios down to "Clean exit" run a second time with hooks and status reports turned off, on screen rules alone.\n`npm run test:long` has that second run for all but Claude Code, and the later scenarios for Gemini CLI and OpenCode; all else is in `npm test`.\n' +
      'No real model was used.',
    table.join('\n'),
    'A cell with n/a is something that the agent does not have:',
    reasons.join('\n'),
  ].join('\n\n');
}

test('docs/agent-support.md matches the conformance suite', async () => {
  const filepath = join(import.meta.dirname, '..', '..', 'docs', 'agent-support.md');
  await expect(
    await format(supportPage(), { ...(await resolveConfig(filepath)), filepath }),
  ).toMatchFileSnapshot(filepath);
});
