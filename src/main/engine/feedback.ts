import { release } from 'node:os';
import { version } from '../../client/install.ts';
import type { ParsedInput, Result } from '../../shared/contract.ts';
import { BUILT_IN_TOOLS } from '../agents/tools.ts';
import { fenced } from '../sharing/markdown.ts';
import { maskForPublic } from '../sharing/mask-for-public.ts';
import { runChecks } from './doctor.ts';
import type { EngineParts } from './handlers/handler.ts';
import { logExcerpt } from './log-excerpt.ts';

const MAX_RECORD_LENGTH = 1500;

/** Counts only: no title, folder or conversation. */
function sessionCounts({ registry, view }: EngineParts): string {
  const groups = Map.groupBy(registry.data.sessions, ({ id, tool }) => {
    const name = BUILT_IN_TOOLS.some((adapter) => adapter.name === tool) ? tool : 'custom';
    return `${name} ${view(id).state}`;
  });
  return [...groups].map(([kind, { length }]) => `${length} ${kind}`).join(', ') || 'none';
}

export async function prepareFeedback(
  parts: EngineParts,
  mode: string,
  { description, callerEnv }: ParsedInput<'feedback.prepare'>,
): Promise<Result<'feedback.prepare'>> {
  const [checks, log] = await Promise.all([runChecks(parts), logExcerpt(parts.paths.logs)]);
  const { electron, node } = process.versions;
  const setup = [
    `Muster ${version}, ${mode}, on ${electron ? `Electron ${electron}` : `Node ${node}`}`,
    `System: ${process.platform} ${release()} ${process.arch}`,
    `Sessions: ${sessionCounts(parts)}`,
    ...checks.map(({ name, result, detail }) => `${name} (${result}): ${detail}`),
  ];
  const { texts, masked } = await maskForPublic(
    parts.everyProfile(),
    [description.trim(), setup.join('\n'), ...log],
    callerEnv,
  );
  const [said, facts = '', ...records] = texts;
  const excerpt = records.map((record) => record.slice(0, MAX_RECORD_LENGTH).toWellFormed()).join('\n');
  const sections = [
    '## What happened',
    said || 'What did you do, what did you expect, and what happened?',
    '## Set-up',
    fenced(facts),
    '## Latest warnings and errors',
    excerpt ? fenced(excerpt) : 'None.',
  ];
  return { text: `${sections.join('\n\n')}\n`, masked };
}
