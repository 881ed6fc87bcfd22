import type { TextOnly } from '../adapter.ts';

export const textOnly: TextOnly = {
  launch: () => ({ args: ['--tools=', '--strict-mcp-config', '--disable-slash-commands'] }),
  trustDialog: /Trust this folder\?/,
};
