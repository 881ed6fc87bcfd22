import { expect, test } from 'vitest';
import { inputFor, namesIn, resultOf } from './routes.ts';
import { viewsOf } from './views.ts';

const read = (operation, sent) => resultOf(operation, viewsOf('lab')).parse(sent);
const SESSION = {
  id: 'abc123',
  title: 'api',
  path: '/srv/api',
  group: 'backend',
  profile: 'default',
  tool: 'claude',
  createdAt: 1,
  since: 1,
  canFork: true,
  hasStarted: true,
  queuedMessages: 0,
  state: 'idle',
};

test("a host's ids, folders and groups cannot pass for local ones, and its commands and links are dropped", () => {
  const extra = { command: 'make', tmuxSession: 'x', pullRequest: { url: 'file:///x' }, host: 'other' };
  expect(read('session.get', { ...SESSION, ...extra, parentId: 'def456', terminalId: 'abc123-1' })).toEqual({
    ...SESSION,
    host: 'lab',
    id: 'lab:abc123',
    path: 'lab:/srv/api',
    group: 'lab:/backend',
    parentId: 'lab:def456',
    terminalId: 'lab:abc123-1',
  });
  expect(() => read('session.get', { ...SESSION, color: 'url(x)' })).toThrow(/RRGGBB/);
  expect(() => read('changes.content', { kind: 'image', new: 'file:///x.png' })).toThrow(/data:image/);
});

test('what would open an editor here is not asked of a host', () => {
  for (const operation of ['changes.edit', 'terminal.editFile', 'constructor'])
    expect(() => inputFor('lab', operation, { session: 'lab:abc123' })).toThrow(/cannot be done from here/);
});

test("a host gets its own names, and none of this machine's environment", () => {
  const input = { path: 'lab:~/api', group: 'lab:/backend', cwd: '/here', callerEnv: { TOKEN: 'secret' } };
  expect(inputFor('lab', 'session.add', input)).toEqual({ path: '~/api', group: 'backend', parent: null });
  expect(namesIn('changes.content', { session: 'abc123', path: 'lab:notes' })).toEqual(['abc123']);
});

test('nothing moves between machines', () => {
  for (const input of [
    { sessions: ['lab:abc123'], group: 'backend' },
    { sessions: ['lab:abc123', 'def456'], group: 'lab:' },
    { sessions: ['lab:abc123'], group: 'box:' },
  ])
    expect(() => inputFor('lab', 'edit.moveSessions', input)).toThrow(/stay on their machine/);
});
