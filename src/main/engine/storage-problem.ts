import { storageFault } from '../../client/storage-fault.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Listeners } from '../system/listeners.ts';
import type { Problems } from '../system/problems.ts';

/** Shows a problem for as long as one of the stores holds in memory what it could not write. */
export function showStorageProblem(
  root: string,
  problems: Problems,
  stores: Listeners<[error?: unknown]>[],
): void {
  const failures = new Map<unknown, unknown>();
  for (const store of stores) {
    store.add((error) => {
      if (error) failures.set(store, error);
      else failures.delete(store);
      const [first] = failures.values();
      if (!first) return problems.clear('storage');
      const cause = storageFault(root, first) ?? `${messageOf(first).replace(/\.$/, '')}.`;
      const message = `Muster cannot save. ${cause} Agents run on, but messages and notifications wait.`;
      problems.report({ source: 'storage', message });
    });
  }
}
