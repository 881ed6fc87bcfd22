import { messageOf, toErrorData } from '../../../shared/errors.ts';
import type { SessionRecord } from '../../registry/records.ts';
import type { Services } from '../../sessions/services.ts';
import { errorCode } from '../../system/files.ts';
import { attachSkill } from './links.ts';
import { findSkill } from './sources.ts';

/** Attaches what `skills` lists in config.toml. One that cannot be attached is reported, and holds up no start. */
export async function attachConfiguredSkills(
  services: Services,
  session: SessionRecord,
  names: string[],
): Promise<void> {
  const faults = [];
  for (const name of new Set(names)) {
    try {
      await attachSkill(services, session, await findSkill(services, { name }));
    } catch (error) {
      // The project has its own of that name, or a session that starts beside this one has just linked it.
      const isThere = toErrorData(error).code === 'ALREADY_EXISTS' || errorCode(error) === 'EEXIST';
      if (!isThere) faults.push(messageOf(error));
    }
  }
  if (faults.length === 0) return services.problems.clear('skills');
  const message = `"${session.title}" lacks a skill that config.toml lists. ${faults.join(' ')}`;
  services.problems.report({ source: 'skills', message });
}
