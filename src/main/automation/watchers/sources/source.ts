import type { WatcherSource } from '../../../../shared/contract/watchers.ts';
import type { WatcherEvent, WatcherType } from '../../../../shared/watcher.ts';

export type SourceOf<Type extends WatcherType> = Extract<WatcherSource, { type: Type }>;

/** An event as it comes in. All its text is an outsider's. */
export interface Arrival extends Pick<WatcherEvent, 'sender' | 'subject' | 'url' | 'doubt' | 'isUnverified'> {
  /** The same when the event comes again, through any watcher. */
  key: string;
  /** Another name that a route may list the sender under. It is never shown. */
  alias?: string;
  body: string;
  /** It is recorded, and goes to nobody. */
  isNote?: boolean;
}

/** What a source is given for one attempt. */
export interface Link {
  name: string;
  secret: string | undefined;
  /** How far the source had got. */
  cursor: string | undefined;
  signal: AbortSignal;
  /** A listener names the port that it has. */
  ready(port?: number): void;
  /** On return the event, and the cursor with it, is on disk. Throws `Overloaded` past a limit. */
  store(arrival: Arrival, cursor?: string): { id: number; isRepeat: boolean };
  /** As `store`, but it waits for room, since a stream cannot be refused. */
  storeWhenFree(arrival: Arrival, cursor: string): Promise<void>;
  advance(cursor: string): void;
  refused(reason: string): void;
}

/** Runs until the link's signal is aborted, or rejects when the connection is lost. */
export type Follow<Source> = (source: Source, link: Link) => Promise<void>;

export class Overloaded extends Error {
  readonly retryInMs: number;

  constructor(message: string, retryInMs: number) {
    super(message);
    this.retryInMs = retryInMs;
  }
}

/** A failure that the user has to mend, such as a wrong password. */
export class SetupFault extends Error {}

/** The server has turned the login down. Asking again soon could lock the account. */
export class LoginRefused extends SetupFault {}
