import { appendFileSync, existsSync, lstatSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import guide from '../../../../resources/conductor/guide.md?raw';
import policy from '../../../../resources/conductor/policy.md?raw';
import type { HomePaths } from '../../../client/home.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Adapter } from '../../agents/adapter.ts';
import { ensurePrivateFolder, expandHome, installFile, readTextFile } from '../../system/files.ts';
import { encodingFault } from '../../system/text-faults.ts';

const MAX_FILE_BYTES = 1024 * 1024;

const WRITE_BY_TOOLS = 'Write your four files with your file tools, not through the shell.';
const WRITE_BY_VERB =
  "Write your four files only with `muster conductor note FILE 'TEXT'`, or add a line with `--append`. A patch would wait for the user.";

export const INSTRUCTIONS_FILE = 'INSTRUCTIONS.md';
export const POLICY_FILE = 'POLICY.md';

/** Names are unique in a home, so the folder and its conversations stay put when a conductor changes its profile. */
export const conductorFolder = ({ root }: HomePaths, name: string): string => join(root, 'conductors', name);

const stamp = (): string => new Date().toISOString().replace(/\D/g, '');
const isThere = (path: string): boolean => !!lstatSync(path, { throwIfNoEntry: false });

/** Writes the files that are missing. One that is there is the user's or the conductor's, and stays as it is. */
export function furnishFolder(folder: string, name: string, adapter: Adapter): void {
  const files = {
    [adapter.instructionsFile ?? 'AGENTS.md']: guide
      .replaceAll('{{NAME}}', name)
      .replace('{{HOW_TO_WRITE}}', adapter.allowsOnlyFolders ? WRITE_BY_VERB : WRITE_BY_TOOLS)
      .replaceAll('{{FOLDER}}', () => folder),
    [INSTRUCTIONS_FILE]:
      '# Instructions\n\nThe user has given no standing instructions yet: which projects to look after, and what to do on which event.\n',
    [POLICY_FILE]: policy,
    'state.json': `${JSON.stringify({ sessions: {}, goals: {}, awaiting: [] }, null, 2)}\n`,
    'task-log.md': '# Task log\n',
    'LEARNINGS.md': '# Learnings\n',
    'HANDOFF.md': '# Handoff\n\nNothing is under way.\n',
  };
  ensurePrivateFolder(folder);
  for (const [file, text] of Object.entries(files))
    if (!isThere(join(folder, file))) installFile(join(folder, file), text);
}

export function readGivenFile(given: string): string {
  const path = expandHome(given);
  const refusal = (cause: string): MusterError => new MusterError('INVALID_INPUT', `${path}${cause}.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refusal(stats ? ' is not a file' : ' does not exist');
  if (stats.size > MAX_FILE_BYTES) throw refusal(' is larger than 1 MB');
  const text = readTextFile(path) ?? '';
  const fault = encodingFault(text);
  if (fault) throw refusal(`, line ${fault.line}: ${fault.cause}`);
  return text;
}

/** A different file in the way is kept as `NAME.bak-TIME`. */
export function replaceFile(path: string, text: string): void {
  if (isThere(path) && readTextFile(path) !== text) renameSync(path, `${path}.bak-${stamp()}`);
  installFile(path, text);
}

export function writeNote(folder: string, { file, text, append }: ParsedInput<'conductor.note'>): void {
  const path = join(folder, file);
  const lines = text.endsWith('\n') ? text : `${text}\n`;
  if (append) appendFileSync(path, lines, { mode: 0o600 });
  else installFile(path, lines);
}

/** Returns where it now is, if there was one. */
export function setFolderAside(paths: HomePaths, name: string): string | undefined {
  const folder = conductorFolder(paths, name);
  if (!existsSync(folder)) return undefined;
  const removed = join(paths.root, 'removed-conductors');
  mkdirSync(removed, { recursive: true, mode: 0o700 });
  const keptAs = join(removed, `${name}-${stamp()}`);
  renameSync(folder, keptAs);
  return keptAs;
}
