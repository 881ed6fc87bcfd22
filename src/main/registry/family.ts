import { MusterError } from '../../shared/errors.ts';
import type { SessionRecord } from './records.ts';
import type { Registry } from './registry.ts';

const MAX_GENERATIONS = 8;

/** A session's parent, its parent's parent, and so on. */
export function ancestorsOf(registry: Registry, session: Pick<SessionRecord, 'parentId'>): SessionRecord[] {
  const found = new Set<SessionRecord>();
  for (
    let next = registry.session(session.parentId ?? '');
    next && !found.has(next);
    next = registry.session(next.parentId ?? '')
  ) {
    found.add(next);
  }
  return [...found];
}

/** Refuses a parent that would make a circle, or a chain that only agents launching themselves would reach. */
export function checkParent(registry: Registry, childId: string | undefined, parent: SessionRecord): void {
  const line = [parent, ...ancestorsOf(registry, parent)];
  if (line.some(({ id }) => id === childId)) {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${parent.title}" is that session or its descendant. Choose another parent.`,
    );
  }
  if (line.length >= MAX_GENERATIONS) {
    throw new MusterError(
      'LIMIT_REACHED',
      `Sessions nest at most ${MAX_GENERATIONS} deep. Do the work in "${parent.title}" itself.`,
    );
  }
}
