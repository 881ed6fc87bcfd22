import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import type { McpScope } from '../../src/shared/mcp.ts';
import { type AgentName, installAgent } from '../rig/agents/index.ts';
import { say, startMockModel, tool } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { commandLines, httpServer, PONG, SECRET_MARK, startHttpDemo, stdioServer } from './demo.ts';

/** What each agent calls a server's tool. */
const TOOL_NAMES: Record<AgentName, (server: string) => string> = {
  claude: (server) => `mcp__${server}__ping`,
  codex: (server) => `mcp__${server}.ping`,
  gemini: (server) => `mcp_${server}_ping`,
  opencode: (server) => `${server}_ping`,
  pi: (server) => `mcp__${server}__ping`,
};

type Server = 'own' | 'pooled' | 'keyed' | 'open';

/**
 * The model calls each server's tool once it is attached, and cannot once it is detached. `own` and `pooled` are on
 * stdio, `keyed` is on HTTP behind a secret header, and `open` is on HTTP.
 */
export async function callsOnlyWhileAttached(
  agent: AgentName,
  scopes: Partial<Record<Server, McpScope>>,
): Promise<void> {
  const [model, http] = await Promise.all([startMockModel(), startHttpDemo()]);
  onTestFinished(model.close);
  onTestFinished(async () => void (await http.stop()));
  const sandbox = testSandbox({
    config: [
      stdioServer('own'),
      stdioServer('pooled'),
      httpServer('keyed', `${http.url}/mcp`),
      `[mcps.open]\nurl = "${http.url}/open"`,
      '[mcp_pool]\nenabled = true\npool_mcps = ["pooled"]',
    ].join('\n'),
  });
  const path = sandbox.project('app');
  installAgent(sandbox, agent, model, { trusted: [path] });
  const { id: session } = await sandbox.call('session.add', { path, command: agent });
  const names = Object.keys(scopes) as Server[];
  let screen = '';
  onTestFailed(() => console.error(screen));

  let turns = 0;
  /** One turn that calls every server, with each permission prompt approved. */
  async function callAll(): Promise<string[]> {
    const prompt = `call them, round ${++turns}`;
    model.on(prompt, [...names.map((name) => tool(TOOL_NAMES[agent](name))), say(`Round ${turns} is over.`)]);
    await sandbox.json('session', 'send', session, '--no-wait', prompt);
    await expect
      .poll(
        async () => {
          const {
            text,
            session: { question, preview },
          } = await sandbox.call('session.paneText', { session });
          screen = text;
          if (question?.kind === 'permission') await sandbox.muster(['session', 'approve', session]);
          return preview;
        },
        { timeout: 70_000, interval: 100 },
      )
      .toBe(`Round ${turns} is over.`);
    return model.requests
      .findLast((request) => request.prompt.includes(prompt))!
      .toolResults.slice(-names.length);
  }

  for (const name of names) await sandbox.call('mcp.attach', { session, name, scope: scopes[name] });
  await sandbox.call('session.start', { session });
  // An agent connects to its servers in the background, and may take a prompt before it has.
  let results = await callAll();
  const deadline = Date.now() + 30_000;
  while (Date.now() < deadline && !results.every((result) => result.includes(PONG)))
    results = await callAll();
  expect(results).toEqual(names.map(() => expect.stringContaining(PONG)));

  const projectFile = join(path, '.mcp.json');
  expect(commandLines()).not.toContain(SECRET_MARK);
  expect(existsSync(projectFile) ? readFileSync(projectFile, 'utf8') : '').not.toContain(SECRET_MARK);
  expect(readFileSync(join(sandbox.paths.logs, 'engine.log'), 'utf8')).not.toContain(SECRET_MARK);

  const { terminalId } = await sandbox.call('session.get', { session });
  for (const name of names)
    await sandbox.call('mcp.detach', { session, name, scope: scopes[name], restart: name === names.at(-1) });
  expect(await callAll()).toEqual(names.map(() => expect.not.stringContaining('pong')));
  expect((await sandbox.call('session.get', { session })).terminalId).not.toBe(terminalId);
  expect(model.requestFor(`round ${turns}`)?.prompts[0]).toMatch(/round 1$/);
  expect(execFileSync('git', ['status', '--porcelain'], { cwd: path, encoding: 'utf8' })).toBe('');
}
