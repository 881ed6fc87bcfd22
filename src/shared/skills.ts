/** The source that is Muster's own folder. */
export const POOL = 'pool';

/** A folder of skills. */
export interface SkillSource {
  name: string;
  path: string;
  /** Whether the user added it, and so can remove it. */
  isOwn: boolean;
  exists: boolean;
}

/** A folder with a SKILL.md. */
export interface Skill {
  name: string;
  source: string;
  path: string;
  description: string;
  /** Why agents may pass it over. */
  problem?: string;
}

/** A skill in a session's folder. Without a `source` it is the project's own, which Muster leaves alone. */
export type ProjectSkill = Omit<Skill, 'source'> & { source?: string };
