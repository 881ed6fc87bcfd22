import type { ReactNode } from 'react';
import { SelectSetting } from '../controls.tsx';
import { SettingGroup } from '../layout.tsx';

export function GeneralSection(): ReactNode {
  return (
    <SettingGroup title="Appearance">
      <SelectSetting
        at={['theme']}
        label="Theme"
        options={[
          ['system', 'Follow the system'],
          ['light', 'Light'],
          ['dark', 'Dark'],
        ]}
      />
    </SettingGroup>
  );
}
