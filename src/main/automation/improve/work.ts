import type { SessionRecord } from '../../registry/records.ts';
import type { AutomationParts } from '../automations.ts';
import type { Manifest } from './manifest.ts';

/** What one step of a job works with. It changes the manifest only after its last `await`, and its caller saves it. */
export interface Work {
  parts: AutomationParts;
  manifest: Manifest;
  /** Muster's folder for this conductor's analysis. */
  folder: string;
  conductor: SessionRecord;
  /** If this attempt fails too, the job is paused. */
  isLastTry: boolean;
  /** Rejects once the job has been paused or stopped. */
  unlessStopped<Value>(pending: Promise<Value>): Promise<Value>;
  consult(role: string, prompt: string): Promise<string>;
  /** Adds to the job's timeline. */
  note(event: string, detail?: string): void;
}
