/** A `[remotes.NAME]` table of config.toml. */
export interface Remote {
  name: string;
  /** Where ssh goes: `user@host`, an alias from the ssh config, or `ssh://user@host:port`. */
  host: string;
  /** The profile on the host. Without it, the host's default. */
  profile?: string;
}

/** What a host has, as far as Muster cares. */
export interface HostFacts {
  /** The versions that are installed. */
  node: string;
  tmux?: string;
  muster?: string;
  /** This version has yet to be copied there. */
  needsCopy: boolean;
  warnings: string[];
}

export type LinkFault =
  'unreachable' | 'host-key' | 'login' | 'no-ssh' | 'not-installed' | 'node' | 'version' | 'engine';

export interface LinkStatus {
  /** `failed` needs the user to act, and is tried again only now and then. */
  state: 'connecting' | 'connected' | 'reconnecting' | 'failed';
  fault?: LinkFault;
  /** Why it is not connected, and the next step. */
  cause?: string;
}
