import type { Automations } from '../automations.ts';
import type { ChatRecord } from './chat-store.ts';
import type { Ledger } from './ledger.ts';
import type { Outbox } from './outbox.ts';

/** One chat, as its parts see it. */
export interface Link {
  readonly record: ChatRecord;
  readonly automations: Automations;
  readonly ledger: Ledger;
  readonly outbox: Outbox;
  /** Stores a change to its record. */
  update(changes: Partial<ChatRecord>): void;
  /** Runs several changes as one. */
  together(work: () => void): void;
  /** Adds to its timeline. */
  note(event: string, detail?: string): void;
  /** What the Automation page shows of it has changed. */
  touch(): void;
  onDenied(problem: string): void;
}
