import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installAgent, SUITE_AGENTS } from '../rig/agents/index.ts';
import { say, startMockModel, tool } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

/** Pi has no folder limits. */
const READS = {
  claude: (file: string) => tool('Read', { file_path: file }),
  codex: (file: string) => tool('exec_command', { cmd: `cat ${file}` }),
  gemini: (file: string) => tool('read_file', { file_path: file }),
  opencode: (file: string) => tool('read', { filePath: file }),
};

test.for(SUITE_AGENTS.filter((agent) => agent in READS))(
  'a %s child reads its parent’s folder without asking',
  async (agent) => {
    const model = await startMockModel();
    onTestFinished(model.close);
    const sandbox = testSandbox();
    const [upstream, own] = [sandbox.project('upstream'), sandbox.project('own')];
    installAgent(sandbox, agent, model, { trusted: [upstream, own] });
    model.on('read it', [READS[agent](join(upstream, 'README.md')), say('Read')]);
    await sandbox.json('add', upstream, '-t', 'parent', '-c', 'shell');
    await sandbox.json(
      'launch',
      own,
      '-c',
      agent,
      '--parent',
      'parent',
      '-m',
      'read it',
      '--wait',
      '--timeout=80s',
    );
    expect(model.requests.at(-1)?.toolResults).toEqual([expect.stringContaining('# upstream')]);
  },
);
