import { resolve } from 'node:path';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import { expandHome } from '../system/files.ts';
import type { SessionRecord } from './records.ts';
import type { Registry } from './registry.ts';

const MIN_ID_PREFIX = 6;
const MAX_LISTED = 10;

/** Finds the one session that a user named: by id, title, id prefix or project path, in that order. */
export function findSession(registry: Registry, name: string): SessionRecord {
  const byId = registry.session(name);
  if (byId) return byId;
  const path = /^[/~]/.test(name) ? resolve(expandHome(name)) : undefined;
  const rules: ((session: SessionRecord) => boolean)[] = [
    (session) => session.title === name,
    (session) => name.length >= MIN_ID_PREFIX && session.id.startsWith(name),
    (session) => session.path === path,
  ];
  for (const rule of rules) {
    const matches = registry.data.sessions.filter(rule);
    if (matches.length > 1) {
      const listed = matches
        .slice(0, MAX_LISTED)
        .map((match) => `\n  ${match.id}  ${match.title}  ${match.path}  in ${match.group}`);
      throw new MusterError(
        'AMBIGUOUS',
        `"${name}" matches ${matches.length} sessions. Use an id:${listed.join('')}`,
      );
    }
    if (matches[0]) return matches[0];
  }
  throw new AdvisedError('NOT_FOUND', `No session matches "${name}".`, {
    command: 'See "muster list" for titles and ids.',
    window: 'It may have been removed.',
  });
}
