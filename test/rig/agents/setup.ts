import { join } from 'node:path';

/** The programs of the real CLIs. */
export const CLIS = join(import.meta.dirname, '..', '..', 'clis', 'node_modules', '.bin');

export const FAKE_KEY = 'fake-key';

export interface SetupInput {
  /** The mock model's address. */
  url: string;
  trusted: string[];
}

/** What a user of one CLI has on their machine. */
export interface Setup {
  /** By path below HOME. An object is written as JSON. */
  files: Record<string, string | object>;
  /** Exported from ~/.profile. */
  env: Record<string, string>;
  /** The text of a launcher script, for a CLI that cannot simply be linked onto the PATH. */
  launcher?: string;
}
