import type { TextOnly } from '../adapter.ts';

export const textOnly: TextOnly = {
  launch: () => ({ args: ['--no-tools', '--no-mcp', '--no-skills', '--no-context-files'] }),
};
