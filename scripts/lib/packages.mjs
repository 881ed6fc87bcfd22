import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, say } from './shell.mjs';

/** Installs a folder's npm packages, unless they already match its lock file. */
export function ensurePackages(folder = '.') {
  const cwd = join(root, folder);
  const stamp = join(cwd, 'node_modules', '.muster-lock-hash');
  const hash = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;
  say(`installing the npm packages of ${cwd}`);
  // Unlike `ci`, `install` keeps what is already right.
  const verb = existsSync(stamp) ? ['install', '--no-save'] : ['ci'];
  // An `npm install -g` from git hands its settings down to this.
  const flags = ['--global=false', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', [...verb, ...flags], { cwd, env: { ...process.env, npm_config_prefix: undefined } });
  writeFileSync(stamp, hash);
}
