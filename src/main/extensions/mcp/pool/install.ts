import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type HomePaths, profilePaths } from '../../../../client/home.ts';
import { installRoot } from '../../../../client/install.ts';
import { DEFAULT_PROFILE } from '../../../../shared/profile.ts';
import { installFile } from '../../../system/files.ts';

export interface PoolAddress {
  program: string;
  socket: string;
}

let bundle: { name: string; text: string } | undefined;

/** All profiles of a home share one pool. */
const homeOf = (paths: HomePaths): HomePaths => profilePaths(paths, DEFAULT_PROFILE);

/** The pool runs from a copy that is named for its code, so an update leaves running sessions with the pool they have. */
export function installPool(paths: HomePaths): PoolAddress {
  if (!bundle) {
    const text = readFileSync(join(installRoot, 'out', 'mcp-pool', 'index.cjs'), 'utf8');
    bundle = { name: `mcp-${hash('sha256', text).slice(0, 12)}`, text };
  }
  const { runtime, sockets } = homeOf(paths);
  const program = join(runtime, `${bundle.name}.cjs`);
  if (!existsSync(program)) installFile(program, bundle.text);
  return { program, socket: join(sockets, `${bundle.name}.sock`) };
}

/** The sockets of the pools of every version, running or not. */
export function poolSockets(paths: HomePaths): string[] {
  const { sockets } = homeOf(paths);
  const names = existsSync(sockets) ? readdirSync(sockets) : [];
  return names.filter((name) => /^mcp-\w+\.sock$/.test(name)).map((name) => join(sockets, name));
}
