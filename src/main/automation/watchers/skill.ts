import { existsSync } from 'node:fs';
import { join } from 'node:path';
import text from '../../../../resources/watcher-creator/SKILL.md?raw';
import { POOL, type Skill } from '../../../shared/skills.ts';
import { readSkill } from '../../extensions/skills/skill-file.ts';
import { poolOf } from '../../extensions/skills/sources.ts';
import type { Services } from '../../sessions/services.ts';
import { installFile } from '../../system/files.ts';

/** A copy that is already in the pool is the user's, and stays as it is. */
export async function installSkill(services: Services): Promise<Skill> {
  const folder = join(poolOf(services), 'watcher-creator');
  if (!existsSync(join(folder, 'SKILL.md'))) installFile(join(folder, 'SKILL.md'), text);
  return { ...(await readSkill(folder)).skill, source: POOL };
}
