import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import probeScript from '../../../resources/remote/probe.sh?raw';
import unpackScript from '../../../resources/remote/unpack.cjs?raw';
import { compareVersions, installRoot, version } from '../../client/install.ts';
import { MIN_NODE } from '../../client/runtime.ts';
import { COPY_FOLDER, musterCommand } from '../../client/ssh/command.ts';
import { HostError, quoted, versionMismatch } from '../../client/ssh/faults.ts';
import { runOnHost, type RunOptions } from '../../client/ssh/run.ts';
import type { HostFacts, Remote } from '../../shared/remote.ts';
import { usableVersionIn } from '../terminals/tmux/version.ts';

const COPY_TIMEOUT_MS = 10 * 60_000;
const COPIED = ['bin', 'out', 'package.json'];
/** The window, and bytecode for this machine's Node. */
const LEFT_OUT = /^out\/(renderer|preload)$|\.cache$/;
/** A path that stays one word between single quotes, in any shell. */
const NODE_FACT = /^(\d+\.\d+\.\d+) (\/[^'\\!\p{Control}]{1,1000})$/u;

type Options = Pick<RunOptions, 'env' | 'signal'>;

export interface Inspection {
  facts: HostFacts;
  /** On the host. */
  nodePath: string;
}

/** Finds out what a host has, and throws if Muster cannot run there. Changes nothing. */
export async function inspect(remote: Remote, options: Options): Promise<Inspection> {
  const { name } = remote;
  const input = `copy=${COPY_FOLDER}\n${probeScript}`;
  const output = await runOnHost(remote, 'exec /bin/sh -s', { ...options, input });
  const told = (fact: string): string[] =>
    [...output.matchAll(new RegExp(`^muster-fact ${fact} (.+)$`, 'gm'))].map(([, value = '']) => value);

  const nodes = told('node').flatMap((line) => {
    const [, number, path] = NODE_FACT.exec(line) ?? [];
    return number && path ? [{ number, path }] : [];
  });
  const node = nodes.find(({ number }) => compareVersions(number, MIN_NODE) >= 0);
  if (!node) {
    const has = nodes[0]
      ? `has Node ${quoted(nodes[0].number)}`
      : 'has no Node on the PATH of its login shell';
    throw new HostError('node', `${name} ${has}. Install Node ${MIN_NODE} or later there, and try again.`);
  }
  const muster = told('muster').map(quoted)[0];
  if (muster && compareVersions(muster, version) > 0) throw versionMismatch(remote, muster);

  const tmux = usableVersionIn(quoted(told('tmux')[0] ?? ''));
  const warnings = [
    !tmux && `${name} has no tmux 3.2 or later, so its sessions will use Muster's built-in terminal host.`,
    told('git').length === 0 && `${name} has no git, which worktrees and diffs need.`,
  ].filter((warning) => warning !== false);
  const needsCopy = muster !== version || told('runnable').length === 0;
  return { facts: { node: quoted(node.number), tmux, muster, needsCopy, warnings }, nodePath: node.path };
}

interface PackedFile {
  path: string;
  isProgram: boolean;
  base64: string;
}

/** Read here and not by tar, since in the packaged app they are inside an archive. */
async function filesIn(path: string): Promise<PackedFile[]> {
  if (LEFT_OUT.test(path)) return [];
  const local = join(installRoot, path);
  if ((await stat(local)).isDirectory())
    return (await Promise.all((await readdir(local)).map((name) => filesIn(`${path}/${name}`)))).flat();
  const isProgram = /(^bin\/muster|\/spawn-helper)$/.test(path);
  return [{ path, isProgram, base64: await readFile(local, 'base64') }];
}

async function copy(remote: Remote, nodePath: string, options: Options): Promise<void> {
  const files = (await Promise.all(COPIED.map(filesIn))).flat();
  const archive = (await promisify(gzip)(JSON.stringify(files))).toString('base64');
  const input = `${unpackScript}\nunpack(${JSON.stringify({ folder: COPY_FOLDER, version, archive })});\n`;
  await runOnHost(remote, `exec '${nodePath}' -`, { ...options, input, timeoutMs: COPY_TIMEOUT_MS });
}

/** Copies this version over if asked to, and has the host's engine answer once. */
export async function provision(
  remote: Remote,
  { facts, nodePath }: Inspection,
  options: Options & { shouldCopy: boolean },
): Promise<HostFacts> {
  if (options.shouldCopy) await copy(remote, nodePath, options);
  const serve = ['remote', 'serve', ...(options.shouldCopy ? ['--renew'] : [])];
  await runOnHost(remote, musterCommand(remote, serve), options);
  return { ...facts, muster: version, needsCopy: false };
}
