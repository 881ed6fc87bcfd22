// The entry of the two processes that use the index: the indexer writes it, and the reader answers from it.
import type { DatabaseSync } from 'node:sqlite';
import { toErrorData } from '../../shared/errors.ts';
import { isDamage, openIndex } from './database.ts';
import type { DataFolder, Reply, Request, Role } from './protocol.ts';

const [role, path] = process.argv.slice(2) as [Role, string];
let opened: DatabaseSync | undefined;

const send = (reply: Reply): void => void process.send?.(reply, () => {});

async function run({ name, input }: Request): Promise<unknown> {
  const database = (opened ??= openIndex(path));
  if (role === 'reader') {
    const { QUERIES } = await import('./reader/queries.ts');
    return QUERIES[name as keyof typeof QUERIES](database, input as never);
  }
  const [{ sweep }, { Store }] = await Promise.all([
    import('./indexer/sweep.ts'),
    import('./indexer/store.ts'),
  ]);
  return sweep(new Store(database), input as DataFolder[], (progress) => send({ progress }));
}

process.umask(0o077);
process.on('disconnect', () => process.exit(0));
process.on('message', (request: Request) => {
  const { id } = request;
  run(request).then(
    (result) => send({ id, result }),
    (error: unknown) => send({ id, error: toErrorData(error), isDamage: isDamage(error) }),
  );
});
