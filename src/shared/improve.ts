import type { Automation } from './automation.ts';
import type { MaskedKind } from './sharing.ts';

export const FINDING_KINDS = ['fault', 'workflow', 'command', 'correction'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

export const IMPROVE_DEFAULTS = { paceMs: 30_000, limit: 20 };
export const MAX_ISSUE_BODY = 20_000;

/** Words that Muster has found on that line of a distilled transcript. */
export interface Source {
  tool: string;
  conversationId: string;
  /** The distilled transcript's number, from 1. */
  part: number;
  line: number;
  /** In UTC, to the minute. */
  time: string;
  quote: string;
}

export interface Finding {
  /** `F1`, `F2` and so on. It never changes. */
  id: string;
  kind: FindingKind;
  title: string;
  detail: string;
  /** The first ones. `count` is that of all. */
  sources: Source[];
  count: number;
}

export interface Draft extends Pick<Automation, 'state' | 'summary'> {
  finding: string;
  /** Only `ready` can be filed. It stays `filing` if Muster never heard how that ended. */
  stage: 'scanning' | 'sanitising' | 'auditing' | 'refused' | 'ready' | 'filing' | 'filed';
  title: string;
  body: string;
  /** Stands for exactly this title and body. */
  checksum: string;
  masked: MaskedKind[];
  /** The auditor's. */
  concerns: string[];
  url?: string;
}

/** What the analysis of one conductor has come to. */
export interface Improvement extends Pick<Automation, 'state' | 'summary'> {
  conductor: string;
  findingsPath: string;
  capabilitiesPath: string;
  /** Holds the manifest and the distilled transcripts. */
  workPath: string;
  parts: Record<'waiting' | 'done' | 'failed', number>;
  /** Findings that were left out, since none of their sources held. */
  rejected: number;
  findings: Finding[];
  drafts: Draft[];
  /** The repository that the user last filed in. */
  repository?: string;
}

/** An analysis has its conductor's name as its id among the automations. A draft has this. */
export function draftId(conductor: string, finding: string): string {
  return `${conductor}/${finding}`;
}

export function splitId(id: string): { conductor: string; finding?: string } {
  const [conductor = '', finding] = id.split('/');
  return { conductor, finding };
}

const HEADINGS: Record<FindingKind, string> = {
  fault: 'Faults',
  workflow: 'Repeated workflows',
  command: 'Discovered commands',
  correction: 'User corrections',
};

/** Under their headings, the most often seen first. */
export function findingsByKind(findings: Finding[]): [heading: string, findings: Finding[]][] {
  return FINDING_KINDS.map((kind) => [
    HEADINGS[kind],
    findings.filter((finding) => finding.kind === kind).sort((a, b) => b.count - a.count),
  ]);
}
