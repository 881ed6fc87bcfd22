import { MusterError } from '../../../shared/errors.ts';
import { AGENTS } from '../../agents/tools.ts';
import { dataFolderOf } from '../../sessions/data-folder.ts';
import { privateValues } from '../../sharing/private-values.ts';
import { runJob } from '../../sharing/run-job.ts';
import { readTextFile } from '../../system/files.ts';
import { addFinding, checkSources } from './findings.ts';
import { knownPath, type Part, partPath } from './manifest.ts';
import { NEW_CAPABILITIES } from './pages.ts';
import { analystPrompt } from './prompts.ts';
import { analysisReply, BadReply, readReply } from './replies.ts';
import { pagePaths } from './views.ts';
import type { Work } from './work.ts';

/** Where the conductor's agent keeps its conversations, and where the others would, in case it once was one of them. */
async function dataFoldersOf({ parts, conductor }: Work): Promise<{ tool: string; folder: string }[]> {
  const { tool: own, group, path, conversation } = conductor;
  const folders = await Promise.all(
    AGENTS.map(async ({ name: tool }) => ({
      tool,
      folder: await dataFolderOf(parts, tool === own ? conductor : { tool, group, path }).catch(() => ''),
    })),
  );
  const isListed = folders.some(({ folder }) => folder === conversation?.folder);
  if (conversation && !isListed) folders.push({ tool: own, folder: conversation.folder });
  return folders.filter(({ folder }) => folder);
}

async function distilNew(work: Work): Promise<void> {
  const { parts, manifest, folder, conductor } = work;
  const capabilities = readTextFile(pagePaths(conductor.path).capabilitiesPath) ?? '';
  const result = await work.unlessStopped(
    runJob('distil', {
      folder,
      parts: manifest.parts,
      distilled: manifest.distilled,
      cwd: conductor.path,
      current: conductor.conversation?.id,
      past: conductor.pastConversations ?? [],
      dataFolders: await dataFoldersOf(work),
      capabilities: capabilities.replaceAll('\r\n', '\n') === NEW_CAPABILITIES ? '' : capabilities,
      private: await privateValues(parts, [conductor]),
    }),
  );
  work.note('distilled', `New parts: ${result.parts.length - manifest.parts.length}`);
  Object.assign(manifest, result);
  manifest.run.isDistilled = true;
}

async function analyse(work: Work, part: Part): Promise<void> {
  const { manifest, folder } = work;
  const path = partPath(folder, part.number);
  const transcript = readTextFile(path);
  if (transcript === undefined)
    throw new MusterError('STORAGE_FAILED', `${path} is gone. Delete ${folder} to analyse everything anew.`);
  const prompt = analystPrompt(transcript, manifest.findings, readTextFile(knownPath(folder)) ?? '');
  const { findings: claims } = readReply(await work.consult('analyst', prompt), analysisReply);
  const lines = transcript.split('\n');
  let kept = 0;
  for (const claim of claims) {
    const sources = claim ? checkSources(claim, part, lines) : [];
    if (claim && sources.length > 0) {
      addFinding(manifest.findings, claim, sources);
      kept++;
    }
  }
  manifest.rejected += claims.length - kept;
  part.state = 'done';
  work.note('analysed', `Part ${part.number}: ${kept} kept, ${claims.length - kept} without a true source`);
}

/** Distils, or has one part analysed. */
export async function advanceAnalysis(work: Work): Promise<void> {
  const { manifest } = work;
  const { run } = manifest;
  const next = (): Part | undefined => manifest.parts.find(({ state }) => state === 'waiting');
  const part = run.isDistilled && run.partsLeft > 0 && next();
  if (part) {
    await analyse(work, part).catch((error: unknown) => {
      // One part that a model cannot make sense of must not hold up all those after it.
      if (!(error instanceof BadReply && work.isLastTry)) throw error;
      part.state = 'failed';
      work.note('skipped', `Part ${part.number}: ${error.message}`);
    });
    run.partsLeft--;
    run.notBefore = Date.now() + manifest.settings.paceMs;
  } else {
    await distilNew(work);
  }
  if (!next() || run.partsLeft <= 0) run.state = 'done';
}
