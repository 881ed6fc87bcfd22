import { standInConfig } from '../../scripts/stand-in/tool.ts';
import { connectMcp } from '../../test/mcp/client.ts';
import { installAgent } from '../../test/rig/agents/index.ts';
import { type MockModel, startMockModel } from '../../test/rig/mock-model/index.ts';
import type { Subjects } from '../rig/bench.ts';
import { addCrowd, type Crowd, crowdOf } from '../rig/crowd.ts';
import type { Muster } from '../rig/muster.ts';
import { median, repeat, type Row, timed } from '../rig/report.ts';

const ROUNDS = 5;
const FEW: Crowd = { live: 5, registered: 10 };
/** As for the window's lists. */
const TARGET = 2;

/** A command line, or an MCP tool with its input. */
type Act = string | [tool: string, input: Record<string, unknown>];

interface Operation {
  /** By default the command's words. */
  name?: string;
  act: Act;
  /** A command that is not timed. */
  afterwards?: string;
  /** Its answer names every session, so it may take longer with the size. */
  listsAll?: true;
}

/** In this order, they leave the home as they found it. `#` is the round's number. */
const OPERATIONS: Operation[] = [
  { act: 'add ~/app -t one -c waiting' },
  { act: 'rename one two' },
  { act: 'group create extra' },
  { act: 'group move two extra' },
  { act: 'group rename extra other' },
  { act: 'session set two notes urgent' },
  { act: 'session start two', afterwards: 'wait two --until idle' },
  { act: 'session show two' },
  { act: 'session output two --pane' },
  { act: 'session restart two', afterwards: 'wait two --until idle' },
  { act: 'session stop two' },
  { act: 'session archive two' },
  { act: 'remove two' },
  { act: 'group delete other' },
  { act: 'launch ~/app -t one -c waiting', afterwards: 'remove one --force' },
  { name: 'launch -w', act: 'launch ~/app -t tree -c waiting -w branch#' },
  { act: 'worktree list' },
  { act: 'worktree remove tree --force' },
  { act: 'session fork claude -t fork', afterwards: 'remove fork --force' },
  { act: 'session output claude' },
  { act: 'session export claude -o -' },
  { act: 'session search hello' },
  { act: 'usage' },
  { act: 'ask helper hello' },
  { act: 'escalate question#' },
  { act: 'inbox list' },
  { act: 'inbox mute helper', afterwards: 'inbox unmute helper' },
  { act: 'schedule add daily --cron @daily --session helper -m hello' },
  { act: 'schedule list' },
  { act: 'schedule remove daily' },
  { act: 'goal start --id goal# --goal hello --done false --session live1' },
  { act: 'goal list' },
  { act: 'goal cancel goal#' },
  { act: 'mcp attached claude' },
  { act: 'status' },
  { act: 'agent find', listsAll: true },
  { act: 'group list', listsAll: true },
  { act: 'list', listsAll: true },
  { act: ['list', {}], listsAll: true },
  { act: ['output', { target: 'claude' }] },
  { act: ['ask', { target: 'helper', message: 'hello' }] },
  { act: ['send', { target: 'helper', message: 'hello' }], afterwards: 'wait helper --until idle' },
  { act: ['wait', { targets: ['live0'], until: 'idle' }] },
  { act: ['launch', { tool: 'stand-in', task: 'hello', title: 'one' }], afterwards: 'remove one --force' },
];

function nameOf({ name, act }: Operation): string {
  if (typeof act !== 'string') return `MCP ${act[0]}`;
  const isInFamily = /^(session|group|worktree|inbox|schedule|goal|mcp|agent) /.test(act);
  const words = act.split(' ').filter((word, index) => index < (isInFamily ? 2 : 1) || word === '--pane');
  return name ?? words.join(' ');
}

interface Home {
  time(operation: Operation, round: number): Promise<number>;
  close(): Promise<void>;
}

/** With its window open, a stand-in called `helper`, and Claude Code after one turn. */
async function openHome(muster: Muster, crowd: Crowd, model: MockModel): Promise<Home> {
  const { sandbox } = muster;
  const path = sandbox.project('app');
  installAgent(sandbox, 'claude', model, { trusted: [path] });
  muster.configure(standInConfig({ programStatus: true }));
  await addCrowd(muster, crowd);
  await muster.open();
  for (const [title, command] of Object.entries({ helper: 'stand-in', claude: 'claude' })) {
    await sandbox.call('session.add', { title, command, path, start: true });
    await sandbox.untilState(title, 'idle');
  }
  await sandbox.json('ask', 'claude', 'hello');
  const mcp = await connectMcp(sandbox);

  async function perform(act: Act, round: number): Promise<void> {
    if (typeof act !== 'string') return void (await mcp.use(...act));
    const { code, stderr } = await sandbox.muster(act.replace('#', `${round}`).split(' '), { cwd: path });
    if (code !== 0) throw new Error(`muster ${act} failed: ${stderr}`);
  }
  async function time({ act, afterwards }: Operation, round: number): Promise<number> {
    const took = await timed(() => perform(act, round));
    if (afterwards) await perform(afterwards, round);
    return took;
  }
  return { time, close: mcp.close };
}

/** Everyday operations in a crowded home. Each run alternates with the same in a home of ten sessions. */
export async function operations({ muster, withAnotherMuster, scale }: Subjects): Promise<Row[]> {
  const crowd = crowdOf(scale);
  const model = await startMockModel();
  const rounds = await withAnotherMuster(async (another) => {
    const [small, crowded] = [await openHome(another, FEW, model), await openHome(muster, crowd, model)];
    return repeat(ROUNDS, (round) =>
      repeat(OPERATIONS.length, async (index) => ({
        floor: await small.time(OPERATIONS[index]!, round),
        figure: await crowded.time(OPERATIONS[index]!, round),
      })),
    ).finally(() => Promise.all([small.close(), crowded.close()]));
  }).finally(model.close);
  return OPERATIONS.map((operation, index) => ({
    name: `${nameOf(operation)}, ${crowd.registered} sessions against ${FEW.registered}`,
    unit: 'ms',
    figure: median(rounds.map((round) => round[index]!.figure)),
    floor: median(rounds.map((round) => round[index]!.floor)),
    target: { times: operation.listsAll ? TARGET * scale : TARGET },
  }));
}
