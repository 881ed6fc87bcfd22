import { hash, randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Finding, findingsByKind, type Improvement } from '../../../shared/improve.ts';
import { literal } from '../../sharing/markdown.ts';
import { errorCode, readTextFile } from '../../system/files.ts';
import { partPath } from './manifest.ts';

export const NEW_CAPABILITIES = `# Capabilities

This file is yours: Muster never changes it. Keep here what you know to work, and what does not.
Analysts read it, and do not report what it lists as a discovery.

| What | How | Works? | Seen in |
| ---- | --- | ------ | ------- |
`;

const sealOf = (text: string): string => `<!-- ${hash('sha256', text).slice(0, 16)} -->\n`;

function isUntouched(page: string): boolean {
  const text = page.replaceAll('\r\n', '\n');
  return text.endsWith(sealOf(text.slice(0, -sealOf('').length)));
}

function sectionOf({ id, title, detail, sources, count }: Finding, view: Improvement): string {
  const cited = sources.map(({ tool, conversationId, part, line, time, quote }) => {
    const link = encodeURI(relative(dirname(view.findingsPath), partPath(view.workPath, part)));
    return `- “${literal(quote)}” ([part ${part}, line ${line}](${link}#L${line}); ${tool} ${conversationId}, ${time})`;
  });
  const more = count > sources.length ? [`- And ${count - sources.length} more.`] : [];
  const url = view.drafts.find(({ finding }) => finding === id)?.url;
  return [
    `### ${id}. ${literal(title)}`,
    literal(detail),
    [...cited, ...more].join('\n'),
    url && `Filed as ${url}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function findingsPage(view: Improvement): string {
  const { done, waiting, failed } = view.parts;
  const sections = findingsByKind(view.findings).flatMap(([heading, own]) => [
    `## ${heading}`,
    ...(own.length > 0 ? own.map((one) => sectionOf(one, view)) : ['None found.']),
  ]);
  return `${[
    `# Findings: ${literal(view.conductor)}`,
    '`muster improve` rewrites this file, so keep your own notes in CAPABILITIES.md. A model wrote the findings. ' +
      'Muster has checked that each quote stands on the line that it cites, and nothing more. Times are in UTC.',
    `Parts analysed: ${done} of ${done + waiting + failed}. Findings left out for want of a true source: ${view.rejected}.`,
    ...sections,
  ].join('\n\n')}\n\n`;
}

/** The conductor can write in this folder, so neither file is written through a link. */
export function writePages(view: Improvement): void {
  try {
    writeFileSync(view.capabilitiesPath, NEW_CAPABILITIES, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  const path = view.findingsPath;
  const [page, old] = [findingsPage(view), readTextFile(path)];
  const temporary = join(dirname(path), `.findings-${randomUUID()}`);
  try {
    writeFileSync(temporary, page + sealOf(page), { flag: 'wx', mode: 0o600 });
    if (old !== undefined && !isUntouched(old))
      renameSync(path, path.replace(/md$/, `edited-${Date.now()}.md`));
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
