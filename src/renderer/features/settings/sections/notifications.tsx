import type { ReactNode } from 'react';
import { SwitchSetting } from '../controls.tsx';
import { SettingGroup } from '../layout.tsx';

export function NotificationsSection(): ReactNode {
  return (
    <SettingGroup title="When something new needs you">
      <SwitchSetting at={['notifications', 'desktop']} label="Show a notification" />
      <SwitchSetting at={['notifications', 'sound']} label="Play a chime" />
    </SettingGroup>
  );
}
