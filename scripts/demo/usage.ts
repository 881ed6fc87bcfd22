import { readFileSync, writeFileSync } from 'node:fs';
import { type Tool, transcript } from '../../test/history/transcripts.ts';

const DAY_MS = 24 * 60 * 60_000;
const RESPONSES: [Tool, number][] = [
  ['claude', 60],
  ['codex', 35],
  ['gemini', 15],
];
const TASKS = ['Speed up the orders query', 'Review the checkout tests', 'Tidy the release script'];

/** A month of made-up conversations, so that the usage page has something to show. */
export function seedUsage(home: string): void {
  for (let daysAgo = 0; daysAgo < 30; daysAgo++) {
    const at = Date.now() - daysAgo * DAY_MS;
    const pace = new Date(at).getDay() % 6 === 0 ? 0.15 : 1;
    for (const [index, [tool, most]] of RESPONSES.entries()) {
      const count = Math.round(most * pace * (0.6 + 0.4 * Math.sin(daysAgo * (index + 1.3))));
      const replies = Array.from({ length: count }, () => ({ say: 'Done.' }));
      const { path } = transcript(home, tool, { at }).add({ user: TASKS[index] ?? '' }, ...replies);
      // The rig's responses are far smaller than real ones.
      const scaled = readFileSync(path, 'utf8').replace(
        /"(\w*(?:input|output)\w*)":(\d+)/g,
        (_, name: string, tokens: string) =>
          `"${name}":${Number(tokens) * (name.startsWith('cache') ? 2113 : 137)}`,
      );
      writeFileSync(path, scaled);
    }
  }
}
