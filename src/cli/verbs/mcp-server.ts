import { join } from 'node:path';
import { installRoot } from '../../client/install.ts';
import type * as Server from '../../mcp/index.ts';
import { verb } from '../verb.ts';

export const mcpServer = verb({
  name: 'mcp-server',
  summary: 'Offer list, launch, send, ask, wait and output as MCP tools',
  details:
    'It speaks MCP on stdin and stdout, for a client that starts it. Whoever calls the tools counts as an agent.',
  examples: ['muster mcp-server'],
  async run(_, { paths, profile }) {
    // A bundle of its own, so that no other command pays for the SDK.
    const bundle = join(installRoot, 'out', 'mcp', 'index.cjs');
    const { serve } = process.getBuiltinModule('node:module').createRequire(bundle)(bundle) as typeof Server;
    await serve(paths, profile);
    return { json: () => ({ success: true }), text: () => '' };
  },
});
