import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installAgent, SUITE_AGENTS } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox();
const model = await startMockModel();
afterAll(() => model.close());
const shared = sandbox.project('shared');
const git = (cwd, ...args) => execFileSync('git', args, { cwd, env: sandbox.env, encoding: 'utf8' });
const errorOf = async (...args) => (await sandbox.muster(args)).stderr;

function writeSkill(
  folder,
  text = `---\nname: ${folder.split('/').pop()}\ndescription: Polishes the zebra\n---\n# Steps\n`,
) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'SKILL.md'), text);
  return folder;
}

async function sessionIn(name) {
  const path = sandbox.project(name);
  await sandbox.json('add', path, '-t', name, '-c', 'claude');
  return path;
}

beforeAll(async () => {
  for (const agent of SUITE_AGENTS) installAgent(sandbox, agent, model, { trusted: [shared] });
  await sandbox.json('skill', 'add', writeSkill(join(sandbox.home, 'downloads', 'zebra')));
});

test.for(SUITE_AGENTS)(
  'the real %s offers its model a skill after attach, and the project is as it was after detach',
  async (agent) => {
    await sandbox.json('add', shared, '-t', agent, '-c', agent);
    await sandbox.json('skill', 'attach', agent, 'zebra');
    await sandbox.json('session', 'start', agent, '-m', `skills of ${agent}`);
    await sandbox.untilState(agent, 'finished');
    expect(JSON.stringify(model.requestFor(`skills of ${agent}`).body).includes('zebra')).toBe(true);
    expect(git(shared, 'status', '--porcelain')).toBe('');

    await sandbox.json('session', 'stop', agent);
    await sandbox.json('skill', 'detach', agent, 'zebra');
    expect(readdirSync(shared)).toEqual(['.git', 'README.md']);
    expect(readFileSync(join(shared, '.git/info/exclude'), 'utf8')).not.toContain('zebra');
  },
);

test('skills are listed as people save them, and a faulty one says why and hides no other', async () => {
  const team = join(sandbox.home, 'team');
  writeSkill(
    join(team, 'skills/windows'),
    '\uFEFF---\r\nname: windows\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nBody\r\n',
  );
  writeSkill(join(team, 'bare'), '# No front matter');
  writeSkill(join(team, 'colon'), '---\nname: colon\ndescription: Use when: asked\n---\n');
  writeSkill(join(team, 'zebra'));
  await sandbox.json('skill', 'source', 'add', 'team', team);
  expect(await sandbox.json('skill', 'list', '--source', 'team')).toMatchObject([
    { name: 'bare', problem: expect.stringContaining('no front matter') },
    { name: 'colon', description: 'Use when: asked', problem: expect.stringContaining('line 3 is not') },
    { name: 'zebra' },
    { name: 'windows', description: 'Two lines' },
  ]);
  expect(await sandbox.json('skill', 'show', 'windows')).toMatchObject({ text: 'Body', files: ['SKILL.md'] });
  expect(await errorOf('skill', 'show', 'zebra')).toContain('is in pool and team');
  expect(await errorOf('skill', 'list', '--source', 'taem')).toContain('The sources are: pool, team');
  await sandbox.json('skill', 'source', 'remove', 'team');
  expect(await errorOf('skill', 'show', 'windows')).toContain('There is no skill "windows"');
});

test("attach and detach leave the project's own skills alone, also one that took a link's place", async () => {
  const path = await sessionIn('own');
  const link = join(path, '.claude/skills/zebra');
  writeSkill(join(path, '.claude/skills/deploy'));
  await sandbox.json('skill', 'attach', 'own', 'pool/zebra');
  await sandbox.json('skill', 'attach', 'own', 'zebra');
  const attached = await sandbox.json('skill', 'attached', 'own');
  expect(attached.map(({ name, source }) => [name, source])).toEqual([
    ['deploy', undefined],
    ['zebra', 'pool'],
  ]);
  expect(await errorOf('skill', 'detach', 'own', 'deploy')).toContain('Muster did not put');

  rmSync(link);
  writeSkill(link, 'mine');
  expect(git(path, 'status', '--porcelain', '-uall')).toContain('zebra/SKILL.md');
  expect(await errorOf('skill', 'detach', 'own', 'zebra')).toContain('Muster did not put');
  expect(await errorOf('skill', 'attach', 'own', 'zebra')).toContain('is already there');
  expect(readFileSync(join(link, 'SKILL.md'), 'utf8')).toBe('mine');
});

test("a repository's link does not lead attach out of it", async () => {
  const path = await sessionIn('cloned');
  const outside = join(sandbox.home, 'outside');
  mkdirSync(outside);
  symlinkSync(outside, join(path, '.claude'));
  expect(await errorOf('skill', 'attach', 'cloned', 'zebra')).toContain('outside it');
  expect(readdirSync(outside)).toEqual([]);
});

test('a worktree with a skill is finished as any other, and the skill stays in its source', async () => {
  const { path } = await sandbox.json(
    'add',
    sandbox.project('repo'),
    '-t',
    'side',
    '-c',
    'claude',
    '-w',
    'side',
    '-b',
  );
  await sandbox.json('skill', 'attach', 'side', 'zebra');
  await sandbox.json('worktree', 'finish', 'side');
  expect([existsSync(path), existsSync(join(sandbox.paths.root, 'skills/zebra/SKILL.md'))]).toEqual([
    false,
    true,
  ]);
});
