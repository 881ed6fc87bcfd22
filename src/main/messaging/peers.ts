import { MusterError } from '../../shared/errors.ts';
import { projectOf } from '../../shared/group.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Registry } from '../registry/registry.ts';

const MIN_ID_PREFIX = 6;

const isSame = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Finds the target of an ask: a name within the caller's project, `@project/name`, or an id. */
export function findPeer(
  registry: Registry,
  target: string,
  caller: SessionRecord | undefined,
): SessionRecord {
  const sessions = registry.data.sessions.filter(({ archivedAt }) => !archivedAt);
  const [, named, name = target] = /^@([^/]+)\/(.+)$/s.exec(target) ?? [];
  const project = named ?? (caller && projectOf(caller.group));
  const titled = sessions.filter(({ title }) => isSame(title, name));
  const inProject = titled.filter(({ group }) => project === undefined || isSame(projectOf(group), project));
  const byId = sessions.filter(({ id }) => name.length >= MIN_ID_PREFIX && id.startsWith(name));
  const matches = inProject.length > 0 ? inProject : byId;

  if (matches.length > 1) {
    const listed = matches.map(({ id, title, group }) => `\n  ${id}  @${projectOf(group)}/${title}`).join('');
    throw new MusterError('AMBIGUOUS', `"${target}" matches ${matches.length} sessions. Use an id:${listed}`);
  }
  if (matches[0]) return matches[0];
  const where = project === undefined ? '' : ` in the project "${project}"`;
  const next = titled[0]
    ? `Did you mean "@${projectOf(titled[0].group)}/${titled[0].title}"?`
    : 'See "muster agents --all".';
  throw new MusterError('NOT_FOUND', `There is no session "${name}"${where}. ${next}`);
}
