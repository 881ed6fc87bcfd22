import { execFileSync, spawn } from 'node:child_process';
import { hash, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Sandbox } from '../rig/sandbox.ts';

export const DEMO = join(import.meta.dirname, 'demo-server.mjs');
/** Another test file may have its own on a command line just then. */
export const SECRET_MARK = `hush${randomInt(1e6, 1e7)}-`;
/** With what a shell, or an agent's own rules for values, would trip over. */
export const SECRET = `!${SECRET_MARK}$HOME-"it's"-{env:HOME}-%41`;
export const PONG = `pong ${hash('sha1', SECRET)}`;

export const stdioServer = (name: string, token = SECRET): string =>
  `[mcps.${name}]\ncommand = "node"\nargs = [${JSON.stringify(DEMO)}]\nenv = { DEMO_TOKEN = ${JSON.stringify(token)} }\n`;

export const httpServer = (name: string, url: string, token = SECRET): string =>
  `[mcps.${name}]\nurl = "${url}"\nheaders = { Authorization = ${JSON.stringify(`Bearer ${token}`)} }\n`;

/** `/mcp` and `/sse` want the secret, and `/open` does not. */
export async function startHttpDemo(): Promise<{ url: string; stop(): Promise<unknown> }> {
  const child = spawn(process.env.MUSTER_TEST_NODE!, [DEMO, '--http'], { env: { DEMO_TOKEN: SECRET } });
  const [line] = await once(child.stdout, 'data');
  return { url: String(line).trim(), stop: () => once(child.stdin.end() && child, 'exit') };
}

export const commandLines = (): string =>
  execFileSync('ps', ['axww', '-o', 'command='], { encoding: 'utf8', maxBuffer: Infinity });

/** Attaches a server to the user config of a session's agent, and returns the program that an agent would run for it. */
export async function launcherOf(sandbox: Sandbox, session: string, name: string): Promise<string> {
  await sandbox.call('mcp.attach', { session, name, scope: 'global' });
  return join(sandbox.paths.root, 'mcp', 'global', name);
}

/** The official SDK's client in an agent's place. It answers a question with its own name. */
export async function connect(sandbox: Sandbox, command: string, name: string) {
  const client = new Client({ name, version: '1' }, { capabilities: { elicitation: {} } });
  const asked: string[] = [];
  const faults: Error[] = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return { action: 'accept', content: { who: name } };
  });
  // Such as an answer or progress for a request that it never made.
  client.onerror = (error) => faults.push(error);
  const transport = new StdioClientTransport({ command, env: { ...sandbox.env, ONLY_IN: name } });
  await client.connect(transport);
  async function call(
    tool: string,
    label?: string,
    options?: Parameters<Client['callTool']>[2],
  ): Promise<string> {
    const { content } = await client.callTool(
      { name: tool, arguments: label === undefined ? {} : { label } },
      undefined,
      options,
    );
    return (content as { text: string }[])[0]!.text;
  }
  const state = async (): Promise<{
    pid: number;
    held: string[];
    cancelled: string[];
    subscribed: string[];
    env: Record<string, string>;
  }> => JSON.parse(await call('state'));
  return { client, transport, asked, faults, call, state };
}
