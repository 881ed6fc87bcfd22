import { useEffect, useRef, useState } from 'react';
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

/** Why a row's last save failed, and what runs one. If the row is gone by then, a toast tells. */
export function useSaving(): [
  error: string | undefined,
  run: (save: () => Promise<unknown>) => Promise<boolean>,
] {
  const [error, setError] = useState<string>();
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);
  async function run(save: () => Promise<unknown>): Promise<boolean> {
    setError(undefined);
    const saving = Promise.resolve().then(save);
    const failure = await saving.then(() => undefined, messageOf);
    if (isShown.current) setError(failure);
    else attempt(saving);
    return failure === undefined;
  }
  return [error, run];
}

export interface Setting<Value> {
  /** As written, or else the default. */
  value: Value | undefined;
  fallback: Value | undefined;
  /** The file has a value of its own. */
  isSet: boolean;
  /** Why the last `set` failed. */
  error: string | undefined;
  /** Null goes back to the default. A function makes the value, or throws why it cannot. Resolves to whether it was saved. */
  set(value: Value | null | (() => Value | null)): Promise<boolean>;
}

export function useSetting<Value extends ConfigValue>(key: ConfigKey): Setting<Value> {
  const config = useConfig();
  const written = config ? (valueAt(config.written, key) as Value | undefined) : undefined;
  const fallback = config ? (valueAt(config.defaults, key) as Value | undefined) : undefined;
  const [error, run] = useSaving();
  const set: Setting<Value>['set'] = (value) =>
    run(() => saveConfig([{ key, value: typeof value === 'function' ? value() : value }]));
  // The row's label already says which setting it is.
  const cause = error?.replace(`${key.join('.')}: `, '');
  return { value: written ?? fallback, fallback, isSet: written !== undefined, error: cause, set };
}
