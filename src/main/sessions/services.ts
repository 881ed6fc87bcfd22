import type { HomePaths } from '../../client/home.ts';
import type { ConfigFile } from '../config/config-file.ts';
import type { MessageStore } from '../messaging/message-store.ts';
import type { Registry } from '../registry/registry.ts';
import type { Log } from '../system/log.ts';
import type { Problems } from '../system/problems.ts';
import type { Hosts } from './hosts.ts';
import type { Spool } from './spool.ts';
import type { Statuses } from './statuses.ts';
import type { UserEnvironment } from './user-environment.ts';

/** The long-lived parts of an engine that features are built on. */
export interface Services {
  paths: HomePaths;
  /** The name of the profile that all this belongs to. */
  profile: string;
  /** Aborted when the engine begins to close. */
  closing: AbortSignal;
  log: Log;
  problems: Problems;
  config: ConfigFile;
  registry: Registry;
  statuses: Statuses;
  messages: MessageStore;
  spool: Spool;
  hosts: Hosts;
  environment: UserEnvironment;
}
