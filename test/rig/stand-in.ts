import { existsSync, readFileSync } from 'node:fs';

export { standInConfig } from '../../scripts/stand-in/tool.ts';

/** The prompts that a stand-in agent has written to its `log`, in order. */
export function promptsIn(log: string): string[] {
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line) as string);
}
