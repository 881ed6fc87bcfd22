// Usage: node scripts/run.mjs scripts/store-home.ts NAME
// Saves a used home of today's format in test/fixtures/homes/NAME, for every later version to open.
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { createSandbox } from '../test/rig/sandbox.ts';
import { standInConfig } from '../test/rig/stand-in.ts';

const REBUILT = /^(run|runtime|logs|spool|history|desktop)\/|-(wal|shm)$|lock|^config\.toml$/;
const target = join(import.meta.dirname, '..', 'test', 'fixtures', 'homes', process.argv[2] ?? '');
if (existsSync(target)) throw new Error('Give a new name. A stored home is never made again.');

/** As text, so that it can be read in review and the scratch home's path can be replaced. */
function dump(path: string): string {
  const database = new DatabaseSync(path);
  const lines = [`PRAGMA user_version = ${database.prepare('PRAGMA user_version').get()?.user_version}`];
  const schema = "SELECT type, name, sql FROM sqlite_schema WHERE sql NOTNULL AND name NOT LIKE 'sqlite_%'";
  for (const { type, name, sql } of database.prepare(schema).all()) {
    lines.push(String(sql));
    if (type !== 'table') continue;
    const columns = database.prepare(`PRAGMA table_info(${name})`).all();
    const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
    for (const { row } of database.prepare(`SELECT ${values} AS row FROM ${name}`).all())
      lines.push(`INSERT INTO ${name} VALUES (${row})`);
  }
  database.close();
  return `${lines.join(';\n')};\n`;
}

const sandbox = createSandbox({ config: standInConfig() });
const { json, paths } = sandbox;
try {
  const shop = sandbox.project('shop');
  const agent = ['-c', 'stand-in'];
  await json(
    'launch',
    shop,
    '-t',
    'api',
    '-g',
    'work/backend',
    ...agent,
    '-m',
    'done ok Login fixed',
    '--wait',
  );
  await json('session', 'set', 'api', 'notes', 'Ask about 日本語');
  await json('add', shop, '-t', 'review', ...agent, '--parent', 'api');
  await json('add', shop, '-t', 'old', ...agent);
  await json('session', 'archive', 'old');
  await json('launch', shop, '-t', 'busy', ...agent, '-m', 'work until never');
  await json('session', 'send', 'busy', 'say later', '--no-wait');
  await json('profile', 'create', 'home');
  await json('-p', 'home', 'add', shop, '-t', 'garden', ...agent);
  await json(
    'escalate',
    'Release 2.4?',
    '-t',
    'Release',
    '--choice',
    'Yes',
    '--choice',
    'Wait',
    '--session',
    'api',
  );
  await json(
    'schedule',
    'add',
    'nightly',
    '--cron',
    '0 3 * * *',
    '--tz',
    'UTC',
    '-s',
    'api',
    '-m',
    'say hello',
  );
  await json('schedule', 'pause', 'nightly');
  await json(
    'conductor',
    'setup',
    'ops',
    '--agent',
    'stand-in',
    '--description',
    'Night shift',
    '--no-start',
  );
  await json(
    'watcher',
    'create',
    'ntfy',
    '--name',
    'alerts',
    '--topic',
    'shop',
    '--server',
    'http://127.0.0.1:9',
  );
  await json('watcher', 'route', '*@example.com', 'ops');
  const goal = await json('goal', '--goal', 'say trying', '--done', 'false', '--session', 'review');
  await json('goal', 'cancel', String(goal.id));
  await json('session', 'stop', 'api');
  await json('session', 'stop', 'review');
  await json('shutdown');

  for (const name of globSync('**', { cwd: paths.root })) {
    const path = join(paths.root, name);
    if (REBUILT.test(name.replace(/^profiles\/[^/]+\//, '')) || !statSync(path).isFile()) continue;
    const [saved, text] = name.endsWith('.db')
      ? [`${name}.sql`, dump(path)]
      : [name, readFileSync(path, 'utf8')];
    mkdirSync(dirname(join(target, saved)), { recursive: true });
    writeFileSync(join(target, saved), text.replaceAll(sandbox.root, '/SCRATCH'));
  }
} finally {
  await sandbox.dispose();
}
