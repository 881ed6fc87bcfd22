import { useEffect, useState } from 'react';
import { create } from 'zustand';
import {
  type ConfigEdit,
  type ConfigKey,
  type ConfigValue,
  type ConfigView,
  valueAt,
} from '../../../shared/config.ts';
import { messageOf } from '../../../shared/errors.ts';
import { call } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';

const useStored = create<ConfigView | null>(() => null);
let following: Promise<void> | undefined;

async function reload(): Promise<void> {
  useStored.setState(await call('config.get', {}), true);
}

/** config.toml without its secrets. It is first read when something needs it, and followed from then on. */
export async function readConfig(): Promise<ConfigView> {
  if (!following) {
    // The engine sends new settings at every change of the file.
    const stop = useWorkspace.subscribe(
      (now, before) => now.settings === before.settings || attempt(reload()),
    );
    following = reload();
    following.catch(() => {
      stop();
      following = undefined;
    });
  }
  await following;
  return useStored.getState() as ConfigView;
}

/** Null until it has been read, which is before any section of Settings is shown. */
export function useConfig(): ConfigView | null {
  useEffect(() => attempt(readConfig()), []);
  return useStored();
}

/** Makes all the edits or none. Null deletes a key or a table. */
export async function saveConfig(edits: ConfigEdit[]): Promise<void> {
  useStored.setState(await call('config.set', { edits }), true);
}

export interface Setting<Value> {
  /** As written, or else the default. */
  value: Value | undefined;
  fallback: Value | undefined;
  /** The file has a value of its own. */
  isSet: boolean;
  /** Why the last `set` failed. */
  error: string | undefined;
  /** Null goes back to the default. Resolves to whether it was saved. */
  set(value: Value | null): Promise<boolean>;
}

export function useSetting<Value extends ConfigValue>(key: ConfigKey): Setting<Value> {
  const config = useConfig();
  const written = config ? (valueAt(config.written, key) as Value | undefined) : undefined;
  const fallback = config ? (valueAt(config.defaults, key) as Value | undefined) : undefined;
  const [error, setError] = useState<string>();
  async function set(value: Value | null): Promise<boolean> {
    const failure = await saveConfig([{ key, value }]).then(() => undefined, messageOf);
    setError(failure);
    return failure === undefined;
  }
  return { value: written ?? fallback, fallback, isSet: written !== undefined, error, set };
}
