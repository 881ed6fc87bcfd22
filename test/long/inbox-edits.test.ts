import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AGENTS, installAgent } from '../rig/agents/index.ts';
import { say, shell, startMockModel, tool } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const patch = (body: string) =>
  tool('exec_command', { cmd: `apply_patch <<'EOF'\n*** Begin Patch\n${body}\n*** End Patch\nEOF` });

/** Each agent's own tools, to change one line of a file and to write a file whole. */
const TOOLS = {
  claude: {
    edit: (file_path, old_string, new_string) => tool('Edit', { file_path, old_string, new_string }),
    write: (file_path, content) => tool('Write', { file_path, content }),
    read: (file_path) => [tool('Read', { file_path })],
  },
  codex: {
    edit: (path, old, fresh) => patch(`*** Update File: ${path}\n@@\n-${old}\n+${fresh}`),
    write: (path, content) => patch(`*** Add File: ${path}\n+${content.trim()}`),
    command: 'codex --sandbox read-only',
  },
  gemini: {
    edit: (file_path, old_string, new_string) =>
      tool('replace', { file_path, old_string, new_string, instruction: 'Change it' }),
    write: (file_path, content) => tool('write_file', { file_path, content }),
  },
  opencode: {
    edit: (filePath, oldString, newString) => tool('edit', { filePath, oldString, newString }),
    write: (filePath, content) => tool('write', { filePath, content }),
    read: (filePath) => [tool('read', { filePath })],
    files: { 'app/opencode.json': '{"permission":{"edit":"ask"}}' },
  },
  pi: {
    edit: (path, oldText, newText) => tool('edit', { path, edits: [{ oldText, newText }] }),
    write: (path, content) => tool('write', { path, content }),
    files: {
      '.pi/agent/extensions/edits.js': `export default (pi) => pi.on('tool_call', async ({ input }, { ui }) => {
        if (input.path && !(await ui.confirm('Change this file?', input.path))) return { block: true };
      });`,
    },
  },
};

test.for(AGENTS)(
  'each edit that %s asks for is shown as its own diff, and a command as it is',
  async (agent) => {
    const sandbox = testSandbox();
    const model = await startMockModel();
    onTestFinished(model.close);
    const path = sandbox.project('app');
    installAgent(sandbox, agent, model, { trusted: [path] });
    const { edit, write, read, files = {}, command = agent } = TOOLS[agent];
    for (const [name, text] of Object.entries<string>(files)) writeFileSync(join(sandbox.home, name), text);
    mkdirSync(join(path, 'src'));
    const [old, fresh] = [join(path, 'src/a.txt'), join(path, 'new.txt')];
    writeFileSync(old, 'one\ntwo\nthree\n');
    const steps = [
      edit(old, 'two', 'second'),
      edit(old, 'three', 'third'),
      write(fresh, 'hello\n'),
      shell('touch x'),
    ];
    model.on('change it', [...(read?.(old) ?? []), ...steps, say('Changed')]);
    await sandbox.call('session.add', { path, command, task: 'change it', assertDone: false, start: true });

    async function approve(shown: unknown[]) {
      let detail;
      await expect
        .poll(async () => {
          detail = await sandbox.call('inbox.get', { item: 'app' });
          const { diffs, question } = detail;
          const changes = diffs?.flatMap((diff) => [
            diff.path,
            ...diff.lines.filter(({ sign }) => '+-'.includes(sign)).map(({ sign, text }) => sign + text),
          ]);
          return question.isPartial ? question : (changes ?? [question.detail, question.otherInput]);
        })
        .toEqual(shown);
      await sandbox.call('session.answer', {
        session: 'app',
        questionId: detail.question.id,
        answer: { kind: 'approve' },
      });
    }

    await approve(['src/a.txt', '-two', '+second']);
    await approve(['src/a.txt', '-three', '+third']);
    await approve(['new.txt', '+hello']);
    await approve([expect.stringContaining('touch x'), undefined]);
    await sandbox.untilState('app', 'finished');
    expect([old, fresh].map((file) => readFileSync(file, 'utf8'))).toEqual([
      'one\nsecond\nthird\n',
      'hello\n',
    ]);
  },
);
