import { expect, test } from 'vitest';
import { followWorkspace } from './follow.ts';
import { setWorkspace, useWorkspace } from './store.ts';

const session = (id, state) => ({ id, state, group: 'g' });

test('a change that overtakes the first answer is kept, and later ones leave other rows alone', async () => {
  let listener;
  const patch = (change) => listener({ type: 'patch', patch: change });
  await followWorkspace(
    (added) => void (listener = added),
    async () => {
      patch({ sessions: [session('b', 'starting')], order: ['a', 'b'] });
      return { sessions: [session('a', 'idle')], groups: [] };
    },
    setWorkspace,
  );
  const before = useWorkspace.getState();
  expect(before.sessions.map(({ id }) => id)).toEqual(['a', 'b']);

  patch({ sessions: [session('b', 'working')] });
  const after = useWorkspace.getState();
  expect(after.byId.get('b').state).toBe('working');
  expect(after.byId.get('a')).toBe(before.byId.get('a'));
  expect(after.placements).toBe(before.placements);
});
