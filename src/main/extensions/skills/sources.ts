import { existsSync } from 'node:fs';
import { cp, mkdir, rename, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import { POOL, type Skill, type SkillSource } from '../../../shared/skills.ts';
import { AGENTS } from '../../agents/tools.ts';
import type { Services } from '../../sessions/services.ts';
import { expandHome } from '../../system/files.ts';
import { isSkill, readSkill, skillFoldersIn } from './skill-file.ts';

export const poolOf = ({ paths }: Services): string => join(paths.root, 'skills');

/** The pool, the user's sources, and the folders of skills that agents keep for themselves. */
export async function listSources(services: Services): Promise<SkillSource[]> {
  const { config, environment, paths } = services;
  const login = await environment.get();
  const source = (name: string, path: string, isOwn = false): SkillSource => ({
    name,
    path,
    isOwn,
    exists: existsSync(path),
  });
  const own = Object.entries(config.current.skills.sources)
    .filter(([name]) => name !== POOL)
    .map(([name, path]) => source(name, resolve(paths.root, expandHome(path)), true));
  const ofAgents = [
    ...AGENTS.flatMap(({ name, conversations }) =>
      conversations ? source(name, join(conversations.folder(login), 'skills')) : [],
    ),
    source('agents', expandHome('~/.agents/skills')),
  ].filter(({ name, exists }) => exists && !own.some((other) => other.name === name));
  return [source(POOL, poolOf(services)), ...own, ...ofAgents];
}

/** A source may be one skill, a folder of them, or a repository that keeps them in `skills`. */
async function foldersOf({ path }: SkillSource): Promise<string[]> {
  if (isSkill(path)) return [path];
  return [...(await skillFoldersIn(path)), ...(await skillFoldersIn(join(path, 'skills')))];
}

async function locateSkills(
  services: Services,
  sourceName?: string,
): Promise<{ source: string; path: string }[]> {
  const all = await listSources(services);
  const sources = all.filter(({ name }) => name === (sourceName ?? name));
  if (sources.length === 0) {
    const known = all.map(({ name }) => name).join(', ');
    throw new MusterError(
      'NOT_FOUND',
      `There is no skill source "${sourceName}". The sources are: ${known}.`,
    );
  }
  const found = sources.map(async (source) =>
    (await foldersOf(source)).map((path) => ({ source: source.name, path })),
  );
  return (await Promise.all(found)).flat();
}

export async function listSkills(services: Services, sourceName?: string): Promise<Skill[]> {
  const skills: Skill[] = [];
  for (const { source, path } of await locateSkills(services, sourceName))
    skills.push({ ...(await readSkill(path)).skill, source });
  return skills;
}

/** `name` may also be `SOURCE/NAME`. */
export async function findSkill(
  services: Services,
  { name, source }: { name: string; source?: string },
): Promise<{ source: string; path: string }> {
  const matches = (await locateSkills(services, source)).filter((skill) =>
    [basename(skill.path), `${skill.source}/${basename(skill.path)}`].includes(name),
  );
  const sources = new Set(matches.map((skill) => skill.source));
  if (sources.size > 1)
    throw new MusterError(
      'AMBIGUOUS',
      `"${name}" is in ${[...sources].join(' and ')}. Name one with --source.`,
    );
  if (matches[0]) return matches[0];
  const where = source ? ` in ${source}` : '';
  throw new MusterError('NOT_FOUND', `There is no skill "${name}"${where}. "muster skill list" shows them.`);
}

export async function addToPool(services: Services, folder: string): Promise<Skill> {
  if (!isSkill(folder))
    throw new MusterError('INVALID_INPUT', `${folder} has no SKILL.md. Choose the folder of one skill.`);
  const path = join(poolOf(services), basename(folder));
  if (existsSync(path))
    throw new MusterError('ALREADY_EXISTS', `The pool already has "${basename(folder)}", in ${path}.`);
  const partial = join(poolOf(services), `.${basename(folder)}.partial`);
  await mkdir(poolOf(services), { recursive: true });
  try {
    await cp(`${folder}/`, partial, {
      recursive: true,
      dereference: true,
      filter: (file) => basename(file) !== '.git',
    });
    await rename(partial, path);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return { ...(await readSkill(path)).skill, source: POOL };
}
