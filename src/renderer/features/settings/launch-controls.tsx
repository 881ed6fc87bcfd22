import { clsx } from 'clsx';
import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { joinWords, splitWords } from '../../../shared/words.ts';
import { desktop } from '../../bridge.ts';
import { IconButton } from '../../ui/button.tsx';
import { attempt } from '../overlays/toast-store.ts';
import { shortPath } from '../workspace/store.ts';
import { useSetting } from './config-store.ts';
import { type ControlProps, rowOf } from './controls.tsx';
import { DraftInput } from './draft-input.tsx';
import { SettingRow } from './layout.tsx';

/** A list of strings: arguments on one line, or with `multiline` one item a line. */
export function ListSetting({
  at,
  placeholder,
  multiline,
  ...row
}: ControlProps & { placeholder?: string; multiline?: boolean }): ReactNode {
  const setting = useSetting<string[]>(at);
  const { value = [] } = setting;
  function read(text: string): string[] | null {
    const items = multiline ? text.split('\n').filter((line) => line.trim()) : splitWords(text);
    return items.length > 0 ? items : null;
  }
  return (
    <SettingRow {...row} {...(multiline ? { error: setting.error } : rowOf(setting))}>
      {(id) => (
        <DraftInput
          id={id}
          value={multiline ? value.join('\n') : joinWords(value)}
          placeholder={placeholder}
          multiline={multiline}
          className={clsx('font-mono text-sm/5', !row.stacked && 'w-56!', multiline && 'min-h-0!')}
          onCommit={(text) => setting.set(() => read(text))}
        />
      )}
    </SettingRow>
  );
}

export function FolderSetting({
  at,
  placeholder,
  ...row
}: ControlProps & { placeholder?: string }): ReactNode {
  const setting = useSetting<string>(at);
  async function browse(): Promise<void> {
    const path = await desktop('pickFolder', { defaultPath: setting.value });
    if (path) await setting.set(shortPath(path));
  }
  function read(text: string): string | null {
    if (/^([/~]|$)/.test(text)) return text || null;
    throw new Error('Give the folder’s whole path, starting with / or ~, or browse for it.');
  }
  return (
    <SettingRow {...row} {...rowOf(setting)}>
      {(id) => (
        <>
          <DraftInput
            id={id}
            value={setting.value ?? ''}
            placeholder={placeholder}
            className="w-56! pr-8"
            onCommit={(text) => setting.set(() => read(text.trim()))}
          />
          <IconButton
            icon={FolderOpen}
            label={`Browse for ${row.label}`}
            className="absolute right-1"
            onClick={() => attempt(browse())}
          />
        </>
      )}
    </SettingRow>
  );
}
