import type { Session } from '../../../shared/session.ts';
import type { Searchable } from '../../ui/search.ts';
import { groupTrail } from '../sidebar/rows.ts';
import { shortPath } from '../workspace/store.ts';

const made = new WeakMap<Session, Searchable>();

/** What finds a session. It is the same object until the session changes, so its text is prepared once. */
export function searchableOf(session: Session): Searchable {
  const known = made.get(session);
  if (known) return known;
  const { title, group, tool, command = '', worktree, path } = session;
  const searchable = {
    name: title,
    keywords: `${group} ${groupTrail(group)} ${tool} ${command} ${worktree?.branch ?? ''} ${shortPath(path)}`,
  };
  made.set(session, searchable);
  return searchable;
}
