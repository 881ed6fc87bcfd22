import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { ConfigKey, ConfigValue } from '../../../shared/config.ts';
import { type Option, Select } from '../../ui/form.tsx';
import { Switch } from '../../ui/switch.tsx';
import { type Setting, useSetting } from './config-store.ts';
import { DraftInput } from './draft-input.tsx';
import { type RowProps, SettingRow } from './layout.tsx';

// Rows that each show and save one key of config.toml.

export interface ControlProps extends RowProps {
  /** Its key: `['terminal', 'font_size']`. */
  at: ConfigKey;
}

/** What a `SettingRow` shows of a setting. */
export function rowOf<Value extends ConfigValue>({
  value,
  fallback,
  error,
  set,
}: Setting<Value>): { error?: string; onReset?(): void } {
  return { error, onReset: value === fallback ? undefined : () => void set(null) };
}

/** `fallback` is for a key that has no default in the schema. */
export function SwitchSetting({ at, fallback, ...row }: ControlProps & { fallback?: boolean }): ReactNode {
  const { value, error, set } = useSetting<boolean>(at);
  return (
    <SettingRow {...row} error={error}>
      {(id) => <Switch id={id} checked={value ?? fallback ?? false} onChange={set} />}
    </SettingRow>
  );
}

/** The option '' deletes the key. A value that was written by hand is offered too. */
export function SelectSetting({
  at,
  options,
  fallback = '',
  ...row
}: ControlProps & { options: Option[]; fallback?: string }): ReactNode {
  const { value = fallback, error, set } = useSetting<string>(at);
  return (
    <SettingRow {...row} error={error}>
      {(id) => (
        <div className="w-56">
          <Select id={id} value={value} options={options} onChange={(chosen) => set(chosen || null)} />
        </div>
      )}
    </SettingRow>
  );
}

interface TextProps extends ControlProps {
  placeholder?: string;
  mono?: boolean;
  multiline?: boolean;
  /** An empty field is then not a way to delete the key. */
  required?: boolean;
}

export function TextSetting({ at, placeholder, mono, multiline, required, ...row }: TextProps): ReactNode {
  const setting = useSetting<string>(at);
  const stacked = row.stacked ?? multiline;
  return (
    <SettingRow
      {...row}
      {...(required || multiline ? { error: setting.error } : rowOf(setting))}
      stacked={stacked}
    >
      {(id) => (
        <DraftInput
          id={id}
          value={setting.value ?? ''}
          placeholder={placeholder}
          multiline={multiline}
          className={clsx(!stacked && 'w-56!', mono && 'font-mono text-sm/5')}
          onCommit={(text) => setting.set(text.trim() || (required ? '' : null))}
        />
      )}
    </SettingRow>
  );
}

/** The schema says which numbers will do. */
export function NumberSetting({ at, unit, ...row }: ControlProps & { unit?: string }): ReactNode {
  const setting = useSetting<number>(at);
  function read(text: string): number | null {
    if (!Number.isFinite(Number(text))) throw new Error('Type a number, or leave it empty for the default.');
    return text.trim() ? Number(text) : null;
  }
  return (
    <SettingRow {...row} {...rowOf(setting)}>
      {(id) => (
        <>
          <DraftInput
            id={id}
            value={String(setting.value ?? '')}
            inputMode="decimal"
            className="w-24! text-right tabular-nums"
            onCommit={(text) => setting.set(() => read(text))}
          />
          {unit && <span className="text-sm text-muted">{unit}</span>}
        </>
      )}
    </SettingRow>
  );
}
