import { beforeAll, describe, expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { member, OCCUPYING, TEAM_CONFIG, untilQueued } from './team.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
type Member = Awaited<ReturnType<typeof member>>;

describe('among the agents of two projects', () => {
  let lead: Member, reviewer: Member, stranger: Member;
  beforeAll(async () => {
    lead = await member(sandbox, 'Lead', { group: 'shop' });
    reviewer = await member(sandbox, 'Code Reviewer', { group: 'shop/qa' });
    stranger = await member(sandbox, 'Writer', { group: 'blog' });
  });

  test('each sees its own project, with itself marked', async () => {
    expect((await lead.muster('agents')).stdout).toBe(
      `Lead (self, stand-in, idle) id=${lead.id}\nCode Reviewer (peer, stand-in, idle) id=${reviewer.id}\n`,
    );
    expect((await lead.muster('agents', '--all')).stdout).toContain(
      `@blog/Writer (peer, stand-in, idle) id=${stranger.id}`,
    );
  });

  test('ask prints only the answer, and the target sees who asks', async () => {
    const stdout = '● You said: [Muster ask from Lead] Is it safe?\n';
    expect(await lead.muster('ask', 'code reviewer', 'Is it safe?')).toMatchObject({ code: 0, stdout });
    expect(await lead.muster('ask', '-s', 'CODE REVIEWER', '-m', 'Is it safe?')).toMatchObject({
      code: 0,
      stdout,
    });
  });

  test('a bare name stays within the project, and @project/name leaves it', async () => {
    expect(await lead.muster('ask', 'writer', 'Hi')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"@blog/Writer"'),
    });
    expect(await lead.muster('ask', '@Blog/writer', 'Hi')).toMatchObject({ code: 0 });
  });

  test('ask works from outside Muster, with the message on stdin', async () => {
    const { stdout } = await sandbox.muster(['ask', 'Writer'], { input: '/clear\n' });
    expect(stdout).toBe('● You said: [Muster ask from the user] /clear\n');
  });

  test('an ambiguous name lists the ids', async () => {
    const twin = await member(sandbox, 'writer', { group: 'blog/drafts' });
    const { code, stderr } = await sandbox.muster(['ask', '@blog/Writer', 'Hi']);
    expect([code, stderr.includes(twin.id), stderr.includes(stranger.id)]).toEqual([1, true, true]);
  });

  test.each([
    ['2h', 'The timeout must be at most 1 hour'],
    ['90', 'such as 30s'],
  ])('the timeout %s is refused', async (timeout, cause) => {
    expect(await lead.muster('ask', 'Code Reviewer', 'Hi', '-t', timeout)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  test('a broadcast reaches the group and those below it, but not its sender', async () => {
    expect((await lead.muster('broadcast', 'shop', 'Rebase now')).stdout).toBe('Queued for 1 agent.\n');
    await expect.poll(() => reviewer.prompts().at(-1)).toBe('[Muster broadcast from Lead] Rebase now');
    expect(lead.prompts()).toEqual([]);
  });
});

test('a busy target fails at once, unless the ask queues', async () => {
  const agent = await member(sandbox, 'busy');
  const release = await agent.occupy();
  expect(await sandbox.muster(['ask', 'busy', 'Now?'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is busy (working)'),
  });
  const asking = sandbox.muster(['ask', 'busy', 'Later?', '--queue']);
  await untilQueued(sandbox, agent.id, 1);
  release();
  expect((await asking).stdout).toContain('Later?');
  expect(agent.prompts()).toEqual([OCCUPYING, '[Muster ask from the user] Later?']);
});

test('agents that would wait for one another are told', async () => {
  const [a, b, c] = [await member(sandbox, 'a'), await member(sandbox, 'b'), await member(sandbox, 'c')];
  const releases = [await a.occupy(), await b.occupy(), await c.occupy()];
  const waits = [a.muster('ask', 'b', 'Hi', '--queue'), b.muster('ask', 'c', 'Hi', '--queue')];
  await untilQueued(sandbox, b.id, 1);
  await untilQueued(sandbox, c.id, 1);
  const circle = expect.stringContaining('"c" waits for "a" waits for "b" waits for "c"');
  expect(await c.muster('ask', 'a', 'Hi', '--queue')).toMatchObject({ code: 1, stderr: circle });
  expect(await c.muster('ask', 'c', 'Hi')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('deadlock'),
  });
  for (const release of releases) release();
  expect(await Promise.all(waits)).toMatchObject([{ code: 0 }, { code: 0 }]);
});

test('agents that forward in a ring are stopped, and the user sees it', async () => {
  const ring = await Promise.all(['x', 'y', 'z'].map((name) => member(sandbox, name, { tool: 'reporting' })));
  let hops = 0;
  let result;
  do {
    const [from, to] = [ring[hops % 3], ring[++hops % 3]];
    // Each is held in its turn by a question, as an agent would be by its own `muster` call.
    result = await from.muster('session', 'send', to.id, 'pass it on; ask forward');
    if (hops > 1 && result.code === 0) await sandbox.json('session', 'approve', from.id);
    if (result.code === 0) await sandbox.untilState(to.id, 'blocked');
  } while (result.code === 0);
  expect([hops, result.stderr]).toEqual([13, expect.stringContaining('passed it on 12 times')]);
  expect((await sandbox.muster(['status'])).stderr).toContain('may be in a loop');
});
