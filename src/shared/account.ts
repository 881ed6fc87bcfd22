/** The agent's own data folder, or the `config_dir` of its section in config.toml. */
export const DEFAULT_ACCOUNT = 'default';

/** A data folder of one agent, which holds a sign-in, settings and conversations. */
export interface Account {
  name: string;
  tool: string;
  folder: string;
  /** Whether it is set under `[accounts]`, and so can be removed. */
  isOwn: boolean;
}
