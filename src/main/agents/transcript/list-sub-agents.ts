import { glob, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { SubAgent } from './transcript.ts';

type Found = Pick<SubAgent, 'conversationId' | 'transcript'> | undefined;

/** Sub-agents that have a file each under `root`. `open` gets its path, and its name below `root`. */
export async function listSubAgentFiles(
  root: string,
  pattern: string,
  since: number,
  open: (path: string, name: string) => Found | Promise<Found>,
): Promise<SubAgent[]> {
  const subAgents = [];
  for await (const name of glob(pattern, { cwd: root })) {
    const path = join(root, name);
    const updatedAt = (await stat(path).catch(() => undefined))?.mtimeMs;
    if (updatedAt === undefined || updatedAt < since) continue;
    const found = await open(path, name);
    if (found) subAgents.push({ ...found, id: basename(name, '.jsonl'), updatedAt: Math.round(updatedAt) });
  }
  return subAgents;
}
