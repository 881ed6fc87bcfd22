import { readdir } from 'node:fs/promises';
import { MusterError } from '../../../shared/errors.ts';
import type { ProjectSkill } from '../../../shared/skills.ts';
import { editConfig } from '../../config/edit-config.ts';
import { attachedSkills, attachSkill, detachSkill } from '../../extensions/skills/links.ts';
import { readSkill } from '../../extensions/skills/skill-file.ts';
import { addToPool, findSkill, listSkills, listSources } from '../../extensions/skills/sources.ts';
import { findSession } from '../../registry/find-session.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function skillHandlers(parts: EngineParts): Handlers<Named<'skill'>> {
  const { registry, config } = parts;

  async function inProject(session: string, name: string): Promise<ProjectSkill> {
    const found = (await attachedSkills(parts, findSession(registry, session))).find(
      (skill) => skill.name === name,
    );
    if (found) return found;
    throw new MusterError('NOT_FOUND', `The session's folder has no skill "${name}".`);
  }

  return {
    'skill.sources': () => listSources(parts),

    'skill.addSource': async ({ name, path }) => {
      const taken = (await listSources(parts)).find((source) => source.name === name);
      if (taken)
        throw new MusterError('ALREADY_EXISTS', `The source "${name}" already stands for ${taken.path}.`);
      const source = { name, path: requireFolder(path), isOwn: true, exists: true };
      await editConfig(config, [{ key: ['skills', 'sources', name], value: path }]);
      return source;
    },

    'skill.removeSource': async ({ name }) => {
      const own = Object.keys(config.current.skills.sources);
      if (!own.includes(name))
        throw new MusterError(
          'NOT_FOUND',
          `"${name}" is not a source that you added. Those are: ${own.join(', ') || 'none'}.`,
        );
      await editConfig(config, [{ key: ['skills', 'sources', name], value: null }]);
    },

    'skill.list': ({ source }) => listSkills(parts, source),

    'skill.show': async ({ session, ...named }) => {
      const { path, source } = await (session && !named.source
        ? inProject(session, named.name)
        : findSkill(parts, named));
      const { skill, text } = await readSkill(path);
      return { ...skill, source, text, files: await readdir(path).catch(() => []) };
    },

    'skill.add': ({ path }) => addToPool(parts, requireFolder(path)),

    'skill.attached': ({ session }) => attachedSkills(parts, findSession(registry, session)),

    'skill.attach': async (input) => {
      const session = findSession(registry, input.session);
      const skill = await findSkill(parts, input);
      const path = await attachSkill(parts, session, skill);
      return { ...(await readSkill(path)).skill, source: skill.source };
    },

    'skill.detach': (input) => detachSkill(parts, findSession(registry, input.session), input),
  };
}
