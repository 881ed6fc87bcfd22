import { chmodSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run, say } from './shell.mjs';

/** Installs Muster outside the checkout in each way that a user can. This needs the network, which the tests lack. */
export function makeInstalls() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-installs-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o755);
  const install = (name, source) =>
    run('npm', ['install', '-g', '--prefix', join(folder, name), '--loglevel=error', source], {
      cwd: folder,
    });

  run('npm', [
    'run',
    '-s',
    'package',
    '--',
    '--linux',
    'dir',
    `-c.directories.output=${join(folder, 'app')}`,
  ]);
  say('installing a tarball');
  run('npm', ['pack', '--pack-destination', folder, '--loglevel=error']);
  install(
    'tarball',
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.tgz')),
    ),
  );
  say('installing the last commit from git');
  install('git', `git+${pathToFileURL(root)}`);

  say('fetching Electron, as the first use does');
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, 'cache') };
  run(process.execPath, [join(folder, 'tarball/lib/node_modules/muster/scripts/fetch-electron.mjs')], {
    env,
  });
  return folder;
}
