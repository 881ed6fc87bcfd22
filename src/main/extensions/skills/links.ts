import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MusterError } from '../../../shared/errors.ts';
import type { ProjectSkill } from '../../../shared/skills.ts';
import { isWithinFolder } from '../../../shared/worktree.ts';
import { requireTool } from '../../agents/tools.ts';
import { addExcludes, literalPattern, removeExcludes } from '../../git/exclude.ts';
import { repositoryOf } from '../../git/repository.ts';
import type { SessionRecord, SkillLink } from '../../registry/records.ts';
import { runningTool } from '../../sessions/guest.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { Services } from '../../sessions/services.ts';
import { gitIn } from '../../worktrees/context.ts';
import { readSkill, skillFoldersIn } from './skill-file.ts';

/** With links resolved as far as it exists. `missing` is the folders that do not, the deepest first. */
function resolveFolder(path: string): { path: string; missing: string[] } {
  if (existsSync(path)) return { path: realpathSync(path), missing: [] };
  const above = resolveFolder(dirname(path));
  const resolved = join(above.path, basename(path));
  return { path: resolved, missing: [resolved, ...above.missing] };
}

/** Where the session's agent looks for the project's skills. */
export function skillFolderOf(
  { config }: Services,
  session: SessionRecord,
): ReturnType<typeof resolveFolder> {
  const { label, skillFolder } = requireTool(config.current, runningTool(session));
  if (!skillFolder)
    throw new MusterError('INVALID_OPERATION', `${label} takes no skills. Choose an agent's session.`);
  return resolveFolder(join(requireFolder(session.path), skillFolder));
}

/** False once the user has replaced it with something of their own. */
function isIntact({ path, target }: SkillLink): boolean {
  return !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(path) === target;
}

const linksIn = ({ registry }: Services, folder: string): SkillLink[] =>
  registry.data.skillLinks.filter((link) => dirname(link.path) === folder && isIntact(link));

export async function attachedSkills(services: Services, session: SessionRecord): Promise<ProjectSkill[]> {
  const { path: folder } = skillFolderOf(services, session);
  const sources = new Map(linksIn(services, folder).map(({ path, source }) => [path, source]));
  const paths = new Set([...sources.keys(), ...(await skillFoldersIn(folder))]);
  return Promise.all(
    [...paths].sort().map(async (path) => ({ ...(await readSkill(path)).skill, source: sources.get(path) })),
  );
}

/** Links the skill into the session's folder. The link holds a path of this machine, so git is kept from seeing it. */
export async function attachSkill(
  services: Services,
  session: SessionRecord,
  { source, path: target }: { source: string; path: string },
): Promise<string> {
  const { registry } = services;
  const repository = await repositoryOf(await gitIn(services, requireFolder(session.path))).catch(
    () => undefined,
  );
  const { path: folder, missing } = skillFolderOf(services, session);
  const top = repository?.checkout ?? realpathSync(session.path);
  if (!isWithinFolder(folder, top))
    throw new MusterError(
      'INVALID_OPERATION',
      `The project's skill folder is a link to ${folder}, outside it. Nothing was attached.`,
    );
  const path = join(folder, basename(target));
  const siblings = linksIn(services, folder);
  if (siblings.some((link) => link.path === path && link.target === target)) return path;
  if (lstatSync(path, { throwIfNoEntry: false }))
    throw new MusterError(
      'ALREADY_EXISTS',
      `${path} is already there, and was left as it is. Detach it or move it away first.`,
    );

  // The second line matches no link, and keeps a real skill of that name visible.
  const pattern = literalPattern(relative(top, path));
  const exclude = repository && { commonDir: repository.commonDir, lines: [pattern, `!${pattern}/`] };
  const madeFolders = missing.length > 0 ? missing : (siblings[0]?.madeFolders ?? []);
  const others = registry.data.skillLinks.filter(
    (link) => link.path !== path && existsSync(dirname(link.path)),
  );
  registry.change({ skillLinks: [...others, { path, target, source, madeFolders, exclude }] });
  // Stored first, so that no link of Muster's is ever taken for the project's own.
  await registry.saved();
  if (exclude) addExcludes(exclude.commonDir, exclude.lines);
  mkdirSync(folder, { recursive: true });
  symlinkSync(target, path);
  return path;
}

/** Takes away the link, and the folders that were made for it if they are empty. It never deletes a file. */
export function detachSkill(
  services: Services,
  session: SessionRecord,
  { name, source }: { name: string; source?: string },
): void {
  const { registry } = services;
  const { path: folder } = skillFolderOf(services, session);
  const link = linksIn(services, folder).find(
    (one) =>
      [basename(one.path), `${one.source}/${basename(one.path)}`].includes(name) &&
      one.source === (source ?? one.source),
  );
  if (!link) {
    throw existsSync(join(folder, name)) && !source
      ? new MusterError('INVALID_OPERATION', `Muster did not put ${join(folder, name)} there, so it stays.`)
      : new MusterError('NOT_FOUND', `"${name}" is not attached to "${session.title}".`);
  }
  unlinkSync(link.path);
  const others = registry.data.skillLinks.filter((other) => other !== link);
  registry.change({ skillLinks: others });
  // All worktrees of a repository share these lines.
  if (
    link.exclude &&
    !others.some((other) => isDeepStrictEqual(other.exclude, link.exclude) && isIntact(other))
  )
    removeExcludes(link.exclude.commonDir, link.exclude.lines);
  for (const made of link.madeFolders)
    if (existsSync(made) && readdirSync(made).length === 0) rmdirSync(made);
}
