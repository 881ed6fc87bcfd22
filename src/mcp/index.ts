import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import skill from '../../resources/skill/SKILL.md?raw';
import { createClient } from '../client/client.ts';
import { attemptStart } from '../client/headless.ts';
import type { HomePaths } from '../client/home.ts';
import { version } from '../client/install.ts';
import { withoutFrontMatter } from '../shared/skill.ts';
import { registerMessageTools } from './message-tools.ts';
import { registerSessionTools } from './session-tools.ts';
import { Toolbox } from './toolbox.ts';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Serves on stdin and stdout until the client goes away. What it still waited for is withdrawn first. */
export async function serve(paths: HomePaths, profile: string | undefined): Promise<void> {
  const engine = createClient(paths, {
    startEngine: (waitEnded) => attemptStart(paths, waitEnded),
    isAgent: true,
    profile,
  });
  const instructions = process.env.MUSTER_SESSION_ID ? withoutFrontMatter(skill) : undefined;
  const server = new McpServer({ name: 'muster', title: 'Muster', version }, { instructions });
  const toolbox = new Toolbox(server, engine);
  registerSessionTools(toolbox);
  registerMessageTools(toolbox);

  const gone = new Promise((resolve) => {
    process.stdin.once('end', resolve);
    process.stdout.on('error', resolve);
    server.server.onclose = () => resolve(undefined);
    for (const name of INTERRUPTS) process.once(name, resolve);
  });
  await server.connect(new StdioServerTransport());
  await gone;
  // Closing aborts the signal of every call that is under way.
  await server.close();
  await toolbox.settled();
  engine.close();
  process.stdin.destroy();
}
