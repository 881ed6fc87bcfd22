// npm runs this before it packs the project, as it does to install from git, and after each install in a checkout.
import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { ensureBuilt } from './lib/build.mjs';
import { root } from './lib/shell.mjs';

const { INIT_CWD = '', npm_command, npm_config_global, npm_config_global_prefix } = process.env;

/** Installing from git with `-g`, npm puts a link to its temporary clone where it is about to unpack the package. */
function removeLinkToClone() {
  if (npm_config_global !== 'true' || !basename(root).startsWith('git-clone')) return;
  const place = join(npm_config_global_prefix, 'lib', 'node_modules', 'muster');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  rmSync(place);
  mkdirSync(place);
}

if (['pack', 'publish'].includes(npm_command) || resolve(INIT_CWD) !== resolve(root)) {
  removeLinkToClone();
  await ensureBuilt();
}
