import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Environment } from '../system/environment.ts';

/** Where agent-deck would look. It decides for each kind of data on its own, so one user may have both places. */
export interface DeckPlaces {
  /** The file or folder of this name among its settings. */
  setting(name: string): string | undefined;
  /** The first of its data folders that holds one of these. */
  dataWith(...names: string[]): string | undefined;
  searched: string[];
}

export function deckPlaces(env: Environment): DeckPlaces {
  const legacy = join(homedir(), '.agent-deck');
  const xdg = (folder = '', fallback: string): string =>
    join(isAbsolute(folder.trim()) ? folder.trim() : join(homedir(), fallback), 'agent-deck');
  const [config, data] = [xdg(env.XDG_CONFIG_HOME, '.config'), xdg(env.XDG_DATA_HOME, '.local/share')];
  return {
    setting: (name) => [join(config, name), join(legacy, name)].find((path) => existsSync(path)),
    dataWith: (...names) => [data, legacy].find((root) => names.some((name) => existsSync(join(root, name)))),
    searched: [config, data, legacy],
  };
}

export const sessionsRoot = (places: DeckPlaces): string | undefined =>
  places.dataWith('profiles', 'sessions.json');

export function hasDeck(places: DeckPlaces): boolean {
  return !!(sessionsRoot(places) ?? places.setting('config.toml'));
}
