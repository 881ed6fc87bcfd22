import { z } from 'zod';
import type { ProjectSkill, Skill, SkillSource } from '../skills.ts';
import { folder, nothing, session, title } from './fields.ts';
import { returns } from './operation.ts';

const named = { name: title, source: title.optional() };
const sourceName = z
  .string()
  .regex(/^\w[\w.-]{0,59}$/, 'must be at most 60 letters, digits, "_", "." or "-"');

export const skillOperations = {
  'skill.sources': returns<SkillSource[]>()(nothing),
  'skill.addSource': returns<SkillSource>()(z.object({ name: sourceName, path: folder })),
  /** The skills that were attached from it stay. */
  'skill.removeSource': returns<void>()(z.object({ name: title })),
  'skill.list': returns<Skill[]>()(z.object({ source: named.source })),
  /** With `session` and no `source`, the skill of that name in the session's folder. */
  'skill.show': returns<ProjectSkill & { text: string; files: string[] }>()(
    z.object({ ...named, session: session.optional() }),
  ),
  /** Copies a skill's folder into the pool. */
  'skill.add': returns<Skill>()(z.object({ path: folder })),
  'skill.attached': returns<ProjectSkill[]>()(z.object({ session })),
  'skill.attach': returns<ProjectSkill>()(z.object({ session, ...named })),
  'skill.detach': returns<void>()(z.object({ session, ...named })),
};
