import type { ReactNode } from 'react';
import { describePreset, type Preset, savedIn } from '../../../shared/saved.ts';
import { SavedMenu } from '../saved/saved-menu.tsx';
import { useConfig } from '../settings/config-store.ts';
import { type Draft, presetOf } from './draft.ts';

function nameFor({ title, agent, command, path }: Draft): string {
  const folder = path.split('/').findLast(Boolean) ?? '/';
  return (title.trim() || `${agent || command} in ${folder}`).slice(0, 100).trim();
}

/** Stands in the dialog's title bar. */
export function PresetMenu({ draft, onPick }: { draft: Draft; onPick(preset: Preset): void }): ReactNode {
  return (
    <div className="absolute top-4 right-13">
      <SavedMenu
        label="Presets"
        table="presets"
        saved={savedIn(useConfig(), 'presets')}
        describe={describePreset}
        saveLabel="Save this form as a preset"
        current={() => ({ name: nameFor(draft), value: presetOf(draft) })}
        onPick={onPick}
      />
    </div>
  );
}
