import { dirname } from 'node:path';
import skill from '../../../resources/skill/SKILL.md?raw';
import { withoutFrontMatter } from '../../shared/skill.ts';
import type { LaunchRequest } from './adapter.ts';

export const SKILL_INSTRUCTIONS: string = withoutFrontMatter(skill);

/** Writes the skill as `BELOW/muster/SKILL.md`, and returns that `muster` folder. */
export function installSkill({ installFile }: LaunchRequest, below = 'skills'): string {
  return dirname(installFile(`${below}/muster/SKILL.md`, skill));
}
