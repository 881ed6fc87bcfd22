import { readFileSync, renameSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, MusterError } from '../../shared/errors.ts';
import type { Problem } from '../../shared/workspace.ts';
import { newerFormat, readTextFile } from '../system/files.ts';
import { replaceFile } from '../system/replace-file.ts';
import { withGroup } from './groups.ts';
import { emptyRegistry, FORMAT_VERSION, type RegistryData, registrySchema } from './records.ts';

export const lastGoodPath = (path: string): string => path.replace(/\.json$/, '.last-good.json');

type Reading = { data: RegistryData } | { damage: string; keptAs: string } | undefined;

function parse(path: string, text: string): RegistryData {
  const json: unknown = JSON.parse(text);
  const { version } = z.object({ version: z.int() }).parse(json);
  if (version > FORMAT_VERSION) throw newerFormat(path, version, FORMAT_VERSION);
  const data = registrySchema.parse(json);
  // A file edited by hand may name a group that it does not list.
  const paths = [...emptyRegistry().groups, ...data.groups].map((group) => group.path);
  const needed = new Set([...paths, ...data.sessions.map((session) => session.group)]);
  return { ...data, groups: [...needed].reduce(withGroup, data.groups) };
}

/** Reads one copy. A damaged one is moved aside, so that nothing is ever written over it. */
function read(path: string): Reading {
  const text = readTextFile(path);
  if (text === undefined) return undefined;
  try {
    return { data: parse(path, text) };
  } catch (error) {
    if (error instanceof MusterError) throw error;
    const keptAs = path.replace(/\.json$/, `.damaged-${Date.now()}.json`);
    renameSync(path, keptAs);
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    return { damage: issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error), keptAs };
  }
}

export function loadRegistry(path: string): { data: RegistryData; problem?: Problem } {
  const main = read(path);
  if (main && 'data' in main) return main;
  const backup = read(lastGoodPath(path));
  if (!main && !backup) return { data: emptyRegistry() };

  const cause = main ? `was damaged (${main.damage}) and is kept as ${main.keptAs}` : 'was missing';
  const problem = (outcome: string): Problem => ({
    source: 'registry',
    file: path,
    message: `The session registry ${path} ${cause}. ${outcome}`,
  });
  if (backup && 'data' in backup) {
    replaceFile(path, readFileSync(lastGoodPath(path), 'utf8'), { mode: 0o600 });
    return {
      data: backup.data,
      problem: problem('Muster restored its last good copy: check that your sessions are there.'),
    };
  }
  const copy = backup
    ? `Its last good copy was damaged too, and is kept as ${backup.keptAs}`
    : 'It had no last good copy';
  return {
    data: emptyRegistry(),
    problem: problem(
      `${copy}, so the list starts anew. To go back, run "muster shutdown", repair the file and put it in place.`,
    ),
  };
}
