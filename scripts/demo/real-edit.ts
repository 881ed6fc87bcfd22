import { join } from 'node:path';
import { installAgent } from '../../test/rig/agents/index.ts';
import { startMockModel, tool } from '../../test/rig/mock-model/index.ts';
import type { Sandbox } from '../../test/rig/sandbox.ts';

const TITLE = 'session expiry';
const TASK = 'Renew a token shortly before it expires.';

/** Shows a request to edit a file, which only a real agent makes: Claude Code, against the mock model. */
export async function withRealEdit(sandbox: Sandbox, show: (title: string) => Promise<void>): Promise<void> {
  const model = await startMockModel();
  try {
    const path = join(sandbox.home, 'code', 'api');
    const file_path = join(path, 'src', 'auth', 'token.ts');
    installAgent(sandbox, 'claude', model, { trusted: [path] });
    await sandbox.call('tool.list', { rescan: true });
    const old_string = '  return token.expiresAt < Date.now();';
    const new_string = [
      '  // The server counts in seconds, and its clock may be a little ahead.',
      '  const marginMs = 30_000;',
      '  return token.expiresAt * 1000 - marginMs < Date.now();',
    ].join('\n');
    model.on(TASK, [tool('Read', { file_path }), tool('Edit', { file_path, old_string, new_string })]);
    const session = { title: TITLE, group: 'backend/auth', path, command: 'claude', task: TASK };
    await sandbox.call('session.add', { ...session, start: true });
    await sandbox.untilState(TITLE, 'blocked');
    await show(TITLE);
    await sandbox.call('session.remove', { session: TITLE, force: true });
  } finally {
    await model.close();
  }
}
