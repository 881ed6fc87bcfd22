export const WATCHER_TYPES = ['webhook', 'github', 'ntfy', 'slack', 'email'] as const;

export type WatcherType = (typeof WATCHER_TYPES)[number];

export const WATCHER_LABELS: Record<WatcherType, string> = {
  webhook: 'Webhook',
  github: 'GitHub',
  ntfy: 'ntfy',
  slack: 'Slack',
  email: 'Email',
};

/** The labels of the facts by which the window chooses a watcher's actions. */
export const WATCHER_FACTS = { type: 'Type', waiting: 'Waiting for you' };

/** agent-deck's, so that senders need no change. */
export const MAIL_TRUSTS = ['known', 'server', 'from'] as const;

export const DEFAULT_PORTS = { webhook: 18460, github: 18461 };

export interface Watcher {
  id: string;
  name: string;
  type: WatcherType;
  isRunning: boolean;
  health: 'healthy' | 'warning' | 'error' | 'stopped';
  /** Why it is not healthy. */
  problem?: string;
  /** The URL to post to, or the server that it follows. */
  address: string;
  /** The owner-only file that holds its token, secret or password. */
  secretFile?: string;
  eventsPerHour: number;
  lastEventAt?: number;
  /** Failed attempts in a row. */
  errorCount: number;
  /** Requests that it has refused since it started. */
  refused: number;
  /** Events that wait for the user. */
  waiting: number;
  /** Events that wait for their conductor. */
  queued: number;
  createdAt: number;
  updatedAt: number;
}

export interface WatcherEvent {
  id: number;
  watcher: string;
  type: WatcherType;
  at: number;
  sender: string;
  subject: string;
  url?: string;
  /** Why the sender may not be who it claims. Such an event is never routed by itself. */
  doubt?: string;
  /** Nothing speaks for or against the sender. */
  isUnverified?: boolean;
  /** `waiting` is for the user and `queued` for its conductor. `noted` is for nobody, as GitHub's ping is. */
  state: 'waiting' | 'queued' | 'delivered' | 'failed' | 'dismissed' | 'expired' | 'noted';
  conductor?: string;
  /** From its route. */
  group?: string;
  client?: string;
}

/** An entry of clients.json. */
export interface Route {
  /** Exact, or `*@DOMAIN`. */
  sender: string;
  /** Empty to have the sender wait in the inbox, whatever its domain's route. */
  conductor: string;
  group: string;
  name: string;
}

export interface RouteTrial {
  sender: string;
  route?: Route;
  /** Why it would wait in the inbox. */
  heldBecause?: string;
  /** What a conductor would read. */
  notice: string;
}
