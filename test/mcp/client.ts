import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { MUSTER, type Sandbox } from '../rig/sandbox.ts';

/** The SDK's own client on the built command, as the session `sessionId` or from outside Muster. */
export async function connectMcp(sandbox: Sandbox, sessionId?: string) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: join(sandbox.bin, 'node'),
      args: [MUSTER, 'mcp-server'],
      cwd: sandbox.home,
      env: { ...sandbox.env, ...(sessionId && { MUSTER_SESSION_ID: sessionId }) },
    }),
  );
  /** Resolves to the result's text, and rejects with an error's. */
  async function use(name: string, input: Record<string, unknown> = {}, options?: RequestOptions) {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options);
    const [{ text }] = content as [{ text: string }];
    if (isError) throw new Error(text);
    return text;
  }
  return { client, use, close: () => client.close() };
}
