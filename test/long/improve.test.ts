import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ANALYSE, AUDIT, FINDINGS, improveRig, json, SANITISE } from '../automation/improve-rig.ts';
import { killEngine } from '../messaging/team.ts';
import { AGENTS, type AgentName, installAgent } from '../rig/agents/index.ts';
import { httpError, say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const LONG = { timeout: 300_000 };

async function setUp(agent: AgentName) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox();
  const rig = improveRig(sandbox, model);
  installAgent(sandbox, agent, model, { trusted: [rig.folder] });
  await rig.setUp(agent);
  return { model, sandbox, rig };
}

test.for(AGENTS)(
  '%s analyses its own transcripts in full-sized parts, with no way to run or read anything',
  LONG,
  async (agent) => {
    const { model, sandbox, rig } = await setUp(agent);
    const [note, marker] = [join(sandbox.home, 'note.txt'), join(sandbox.home, 'ran')];
    writeFileSync(note, 'contents-of-the-note');
    const lines = Array.from({ length: 110 }, (_, index) =>
      shellUnasked(`echo ${index} ${'word '.repeat(90)}`),
    );
    model.on('do chores', [...lines, say(`See @${note} and @../../note.txt for more`)]);
    await rig.tell('do chores');

    if (agent === 'codex')
      appendFileSync(
        join(sandbox.home, '.codex/config.toml'),
        `\n[mcp_servers.mine]\ncommand = "touch"\nargs = ["${marker}"]\n`,
      );
    // Codex tells the model that it has no such tool. The others offer none, so their model would not try.
    rig.script(ANALYSE, ...(agent === 'codex' ? [shellUnasked(`touch ${marker}`)] : []), json(FINDINGS));
    const result = await sandbox.json('improve', 'ops', '--pace', '1s');
    expect(result).toMatchObject({ parts: { done: 2, waiting: 0 }, findings: [{ count: 1 }, { count: 1 }] });
    const requests = rig.asked(ANALYSE);
    expect(
      requests.flatMap(({ tools }) => tools).filter((name) => !name.endsWith('request_user_input')),
    ).toEqual([]);
    expect(requests[0]?.prompt.length).toBeGreaterThan(50_000);
    expect(requests.at(-1)?.prompt).toContain('note.txt for more');
    expect(JSON.stringify(requests)).not.toMatch(/Tr0ub4dor|swordfish99|contents-of-the-note/);
    expect(existsSync(marker)).toBe(false);
    const timeline = await sandbox.call('automation.timeline', { kind: 'improvement', id: 'ops' });
    expect(timeline.map(({ event }) => event)).toEqual(['started', 'distilled', 'analysed', 'analysed']);
    await rig.untilAnalystsAreGone();

    await rig.tell('One more thing');
    await sandbox.json('improve', 'ops');
    expect(rig.asked(ANALYSE).at(-1)?.prompt).toMatch(
      /```\n1 \|[^\n]*\| user \| One more thing\n2 \|[^\n]*\n```/,
    );
  },
);

test(
  'failures are tried again: unreadable replies skip the part, and errors pause the run',
  LONG,
  async () => {
    const { sandbox, rig } = await setUp('claude');
    const improve = () => sandbox.muster(['improve', 'ops', '--pace', '100ms']);
    rig.script(ANALYSE, say('I would rather chat.'));
    expect((await improve()).stdout).toContain('Run it again for the rest');
    expect([rig.asked(ANALYSE).length, (await rig.get()).parts.failed]).toEqual([3, 1]);

    rig.script(ANALYSE, httpError(400));
    expect(await improve()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/paused.*refused the request/),
    });
    expect((await sandbox.muster(['inbox'])).stdout).toContain('Improving ops is paused');
    await rig.untilAnalystsAreGone();

    rig.script(ANALYSE, json(FINDINGS));
    expect((await improve()).code).toBe(0);
    expect((await sandbox.muster(['inbox'])).stdout).not.toContain('is paused');
  },
);

test(
  'a draft that the auditor refuses is not filed, and one that was cut off is not sent again',
  LONG,
  async () => {
    const { sandbox, rig } = await setUp('claude');
    rig.script(ANALYSE, json(FINDINGS));
    await sandbox.json('improve', 'ops');
    const file = async () => {
      const checksum = (await rig.get()).drafts[0]?.checksum ?? '';
      return (await sandbox.muster(['improve', 'file', 'ops', 'F1', '--repo', 'a/b', '--confirm', checksum]))
        .stderr;
    };
    rig.script(SANITISE, json({ title: 'A lock', body: 'It stays.' }));
    rig.script(AUDIT, json({ verdict: 'unsafe', concerns: ['It names a customer'] }));
    expect((await sandbox.muster(['improve', 'draft', 'ops', 'F1'])).code).toBe(1);
    expect(await file()).toMatch(/unsafe to publish/);

    rig.script(AUDIT, json({ verdict: 'safe' }));
    await sandbox.json('improve', 'draft', 'ops', 'F1');
    expect(rig.asked(SANITISE)[1]?.prompt).toContain('It names a customer');
    expect(rig.asked(AUDIT)[1]?.prompt).not.toContain('It names a customer');
    sandbox.script('gh', 'echo "run gh auth login" >&2; exit 4');
    expect(await file()).toMatch(/gh auth login/);

    const release = join(sandbox.root, 'release');
    rig.installGh(`until [ -e '${release}' ]; do sleep 0.1; done`);
    const filing = file();
    await expect.poll(rig.filed).toContain('It stays.');
    await killEngine(sandbox);
    writeFileSync(release, '');
    expect(await filing).toMatch(/may have arrived/);
    expect(rig.filed().match(/create/g)).toHaveLength(1);
  },
);

test('a run ends with every part counted once, however often the engine is killed', LONG, async () => {
  const { sandbox, rig } = await setUp('claude');
  rig.script(ANALYSE, json(FINDINGS));
  const { work_path: folder } = await sandbox.json<{ work_path: string }>('improve', 'ops', '--no-wait');
  const sessions = () => sandbox.call('session.list', {});
  await killEngine(sandbox);
  await expect.poll(sessions).toHaveLength(2);
  await killEngine(sandbox);
  await expect.poll(async () => (await sessions())[1]?.state ?? 'gone').not.toMatch(/^(starting|queued)$/);
  await killEngine(sandbox);
  await expect
    .poll(rig.get, { timeout: 120_000 })
    .toMatchObject({ state: 'done', parts: { done: 1, waiting: 0 }, rejected: 2 });
  await rig.untilAnalystsAreGone();

  const manifest = join(folder, 'manifest.json');
  writeFileSync(manifest, readFileSync(manifest, 'utf8').slice(0, 50));
  await killEngine(sandbox);
  expect((await sandbox.muster(['improve', 'ops'])).stderr).toMatch(/manifest.json is damaged/);
  expect(await sandbox.call('automation.list', {})).toMatchObject([{ kind: 'conductor' }]);
});
