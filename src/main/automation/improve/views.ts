import { join } from 'node:path';
import type { Automation } from '../../../shared/automation.ts';
import type { Draft, Improvement } from '../../../shared/improve.ts';
import { checksumOf, type DraftJob, type Job, type Manifest } from './manifest.ts';

type Standing = Pick<Automation, 'state' | 'summary'>;

const STAGES: Record<Draft['stage'], string> = {
  scanning: 'Scanning for secrets',
  sanitising: 'A session is sanitising it',
  auditing: 'Another session is auditing it',
  refused: 'The auditor found it unsafe to publish',
  ready: 'Ready for you to read and file',
  filing: 'Sent to gh; look in the repository to see whether it arrived',
  filed: 'Filed',
};

export function pagePaths(conductorFolder: string): Pick<Improvement, 'findingsPath' | 'capabilitiesPath'> {
  return {
    findingsPath: join(conductorFolder, 'FINDINGS.md'),
    capabilitiesPath: join(conductorFolder, 'CAPABILITIES.md'),
  };
}

export function partCounts({ parts }: Manifest): Improvement['parts'] {
  const counts = { waiting: 0, done: 0, failed: 0 };
  for (const { state } of parts) counts[state]++;
  return counts;
}

function standingOf({ state, problem }: Job, summary: string): Standing {
  if (state === 'active' && problem) return { state: 'trouble', summary: `Trying again. ${problem}` };
  return { state, summary: problem ?? summary };
}

export function runStanding(manifest: Manifest): Standing {
  const { run, parts, findings } = manifest;
  const { done, waiting, failed } = partCounts(manifest);
  const progress = `Parts analysed: ${done} of ${parts.length}. Findings: ${findings.length}.`;
  if (run.state === 'active')
    return standingOf(run, run.isDistilled ? progress : 'Distilling the new transcripts');
  if (run.state === 'done' && parts.length === 0)
    return standingOf(run, 'The conductor has no transcripts yet.');
  return standingOf(
    run,
    run.state === 'done' && waiting + failed > 0 ? `${progress} Run it again for the rest.` : progress,
  );
}

export function draftView(draft: DraftJob): Draft {
  const { finding, stage, title, body, masked, concerns, url, state } = draft;
  const isHalted = state === 'paused' || state === 'stopped';
  const standing = standingOf(
    draft,
    url ? `Filed as ${url}` : isHalted ? 'Its checks are not finished' : STAGES[stage],
  );
  return { ...standing, finding, stage, title, body, masked, concerns, url, checksum: checksumOf(draft) };
}

export function improvementOf(manifest: Manifest, workPath: string, conductorFolder: string): Improvement {
  const { conductor, findings, rejected, repository } = manifest;
  return {
    ...runStanding(manifest),
    ...pagePaths(conductorFolder),
    conductor,
    workPath,
    findings,
    rejected,
    repository,
    parts: partCounts(manifest),
    drafts: manifest.drafts.map(draftView),
  };
}
