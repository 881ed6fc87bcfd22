import { type ReactNode, useEffect, useState } from 'react';
import { desktop, isMac } from '../../../bridge.ts';
import { Switch } from '../../../ui/switch.tsx';
import { attempt } from '../../overlays/toast-store.ts';
import { useWorkspace } from '../../workspace/store.ts';
import { useSaving } from '../config-store.ts';
import { SelectSetting, TextSetting } from '../controls.tsx';
import { FolderSetting } from '../launch-controls.tsx';
import { SettingGroup, SettingRow } from '../layout.tsx';
import { toolOptions, useToolList } from '../use-tool-list.ts';

function StartAtLogin(): ReactNode {
  const [isOn, setOn] = useState(false);
  const [error, run] = useSaving();
  useEffect(() => attempt(desktop('startAtLogin', {}).then(setOn)), []);
  return (
    <SettingRow
      label="Start at login"
      help={`In the ${isMac ? 'menu bar' : 'tray'}, without a window.`}
      error={error}
    >
      {(id) => (
        <Switch
          id={id}
          checked={isOn}
          onChange={(set) => run(() => desktop('startAtLogin', { set }).then(setOn))}
        />
      )}
    </SettingRow>
  );
}

export function GeneralSection(): ReactNode {
  const tools = useToolList();
  const defaultTool = useWorkspace(({ settings }) => settings.defaultTool);
  return (
    <>
      <SettingGroup title="App">
        <SelectSetting
          at={['theme']}
          label="Theme"
          options={[
            ['system', 'Follow the system'],
            ['light', 'Light'],
            ['dark', 'Dark'],
          ]}
        />
        <StartAtLogin />
        <TextSetting
          at={['editor']}
          label="Editor"
          help="Opens files from a terminal or a diff: code, zed, nvim or another command."
          placeholder="$VISUAL or $EDITOR"
          mono
        />
      </SettingGroup>
      <SettingGroup title="New sessions">
        <SelectSetting
          at={['default_tool']}
          label="Default agent"
          options={toolOptions(tools)}
          fallback={defaultTool}
        />
        <FolderSetting
          at={['default_path']}
          label="Default folder"
          help="A group’s own folder comes first."
          placeholder="The last one used"
        />
      </SettingGroup>
    </>
  );
}
