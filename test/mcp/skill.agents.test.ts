import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { installAgent, SUITE_AGENTS } from '../rig/agents/index.ts';
import { say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

/** The skill's description, or its first instruction for an agent that is given the whole text. */
const TAUGHT = /Work with other coding agents through Muster|You run in Muster, beside other agents/;
const OWN_SKILLS = {
  claude: '.claude/skills',
  codex: '.codex/skills',
  gemini: '.gemini/skills',
  opencode: 'own-skills',
  pi: '.pi/agent/skills',
};

test.for(SUITE_AGENTS)(
  '%s is offered the skill beside the user’s own, and can run muster',
  { timeout: 180_000 },
  async (agent) => {
    const model = await startMockModel();
    onTestFinished(model.close);
    const sandbox = testSandbox({ config: `[groups.alone.${agent}]\nskill_enabled = false\n` });
    const path = sandbox.project('app');
    installAgent(sandbox, agent, model, { trusted: [path] });
    for (const [file, text] of Object.entries({
      [join(sandbox.home, OWN_SKILLS[agent], 'knit-a-scarf', 'SKILL.md')]:
        '---\nname: knit-a-scarf\ndescription: Knits a scarf.\n---\nKnit.\n',
      [join(path, 'opencode.json')]: '{ "skills": { "paths": ["~/own-skills"] } }',
    })) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    model.on('who are you', [shellUnasked('muster session current -q'), say('Found out')]);

    async function run(group: string, task: string) {
      const title = `${group} player`;
      onTestFailed(async () => console.error((await sandbox.muster(['session', 'explain', title])).stdout));
      const { id } = await sandbox.json(
        'launch',
        path,
        '-t',
        title,
        '-c',
        agent,
        '-g',
        group,
        '-m',
        task,
        '--wait',
      );
      await sandbox.json('session', 'stop', `${id}`);
      const requests = model.requests.filter(({ prompt }) => prompt.includes(task));
      return { title, first: JSON.stringify(requests[0]?.body), results: requests.at(-1)?.toolResults };
    }

    const taught = await run('team', 'who are you');
    expect(TAUGHT.test(taught.first)).toBe(true);
    expect(taught.first.includes('knit-a-scarf')).toBe(true);
    expect(JSON.stringify(taught.results)).toContain(taught.title);

    const alone = await run('alone', 'work alone');
    expect(alone.first.includes('knit-a-scarf')).toBe(true);
    expect(TAUGHT.test(alone.first)).toBe(false);
  },
);
