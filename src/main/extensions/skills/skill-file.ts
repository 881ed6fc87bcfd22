import { existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import type { ProjectSkill } from '../../../shared/skills.ts';
import { oneLine } from '../../agents/text.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_DESCRIPTION = 1024;
const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
const frontMatter = z.object({ description: z.string().trim().min(1) });

export const isSkill = (folder: string): boolean => existsSync(join(folder, 'SKILL.md'));

/** The skills directly inside a folder, by name. */
export async function skillFoldersIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name))
    .filter(isSkill);
}

async function textOf(file: string): Promise<string> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > MAX_BYTES) throw new Error('it is over 1 MB');
  const text = new TextDecoder().decode(await readFile(file)).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) throw new Error('it is not UTF-8 text');
  return text;
}

/** A skill and its instructions. A fault in its file is told in `problem`, so that one bad skill hides no other. */
export async function readSkill(path: string): Promise<{ skill: ProjectSkill; text: string }> {
  const skill = { name: basename(path), path, description: '' };
  let text = '';
  try {
    text = await textOf(join(path, 'SKILL.md'));
    const [block = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
    text = text.slice(block.length).trim();
    const { parseDocument } = await import('yaml');
    const document = parseDocument(yaml);
    const line = document.errors[0]?.linePos?.[0].line;
    if (line) {
      // Most often a ": " in the description, which most agents forgive.
      skill.description = oneLine(/^description:(.*)/m.exec(yaml)?.[1] ?? '', MAX_DESCRIPTION);
      throw new Error(`line ${line + 1} is not valid YAML, so some agents skip it. Try its value in quotes.`);
    }
    const description = frontMatter.safeParse(document.toJS()).data?.description;
    if (!description) throw new Error('it has no front matter with a description');
    return { skill: { ...skill, description: oneLine(description, MAX_DESCRIPTION) }, text };
  } catch (error) {
    return { skill: { ...skill, problem: `SKILL.md: ${messageOf(error).split('\n')[0]}` }, text };
  }
}
