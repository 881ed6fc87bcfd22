import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { standInConfig } from '../../scripts/stand-in/tool.ts';
import { PAUSE_BEFORE_ENTER_MS } from '../../src/main/agents/custom/custom.ts';
import { connectMcp } from '../../test/mcp/client.ts';
import { installAgent } from '../../test/rig/agents/index.ts';
import { startMockModel } from '../../test/rig/mock-model/index.ts';
import type { Sandbox } from '../../test/rig/sandbox.ts';
import type { Subjects } from '../rig/bench.ts';
import { addCrowd, crowdOf } from '../rig/crowd.ts';
import { median, repeat, type Row, timed } from '../rig/report.ts';

const RUNS = 21;

async function run(sandbox: Sandbox, ...args: string[]): Promise<void> {
  const { code, stderr } = await sandbox.muster(args);
  if (code !== 0) throw new Error(`muster ${args.join(' ')} failed: ${stderr}`);
}

const execute = ({ env }: Sandbox, program: string, ...args: string[]): Promise<unknown> =>
  promisify(execFile)(program, args, { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } });

/** Its runs alternate with those of an empty Node process. */
async function againstNode(
  sandbox: Sandbox,
  name: string,
  times: number,
  measure: () => Promise<number>,
  node = join(sandbox.bin, 'node'),
): Promise<Row> {
  const empty = () => execute(sandbox, node, '/dev/null');
  const runs = await repeat(RUNS, async () => ({ floor: await timed(empty), figure: await measure() }));
  const [figure, floor] = [median(runs.map((run) => run.figure)), median(runs.map((run) => run.floor))];
  return { name, unit: 'ms', figure, floor, target: { times } };
}

export async function cli({ muster, scale }: Subjects): Promise<Row[]> {
  const { sandbox } = muster;
  const { live } = crowdOf(scale);
  await addCrowd(muster, { live, registered: live });
  const commands = [['status'], ['list'], ['session', 'show', 'live25']];
  const rows = await repeat(commands.length, (index) => {
    const args = commands[index]!;
    const name = `${args.slice(0, 2).join(' ')}, ${live} sessions`;
    return againstNode(sandbox, name, 1.5, () => timed(() => run(sandbox, ...args)));
  });
  const inSession = () =>
    timed(() => execute(sandbox, join(sandbox.paths.runtime, 'bin', 'muster'), 'status'));
  return [
    ...rows,
    await againstNode(
      sandbox,
      "status in a session, against Electron's Node",
      1.5,
      inSession,
      process.execPath,
    ),
  ];
}

/** From Claude Code's hook that it took a prompt to its report that it is idle again. */
async function claudesTurnMs({ call }: Sandbox): Promise<number> {
  const { steps } = await call('session.explain', { session: 'claude' });
  const turn = steps.slice(steps.findLastIndex(({ signal }) => signal === 'prompted'));
  return turn.find(({ state }) => state === 'finished')!.at - turn[0]!.at;
}

export async function messaging({ muster: { sandbox } }: Subjects): Promise<Row[]> {
  const model = await startMockModel();
  const path = sandbox.project('app');
  installAgent(sandbox, 'claude', model, { trusted: [path] });
  sandbox.writeConfig(readFileSync(sandbox.paths.config, 'utf8') + standInConfig({ programStatus: true }));
  const mcp = await connectMcp(sandbox);
  const ways: Record<string, (agent: string, text: string) => Promise<unknown>> = {
    'send --wait': (agent, text) => run(sandbox, 'session', 'send', agent, '--wait', text),
    ask: (agent, text) => run(sandbox, 'ask', agent, text),
    'MCP ask': (target, message) => mcp.use('ask', { target, message }),
  };
  // The stand-in replies at once, so its only own time is the pause that a custom tool gets before Enter.
  const ownTurnMs = { 'stand-in': async () => PAUSE_BEFORE_ENTER_MS, claude: () => claudesTurnMs(sandbox) };

  const rows: Row[] = [];
  let count = 0;
  try {
    for (const [agent, ownMs] of Object.entries(ownTurnMs)) {
      await sandbox.call('session.add', { title: agent, command: agent, path, start: true });
      await sandbox.untilState(agent, 'idle');
      for (const [way, send] of Object.entries(ways)) {
        const measure = async () =>
          (await timed(() => send(agent, `go; say reply ${++count}`))) - (await ownMs());
        rows.push(await againstNode(sandbox, `${way}, ${agent}`, 2.5, measure));
      }
    }
  } finally {
    await Promise.all([mcp.close(), model.close()]);
  }
  return rows;
}
