import type { ReactNode } from 'react';
import { describePreset, type Preset } from '../../../../shared/saved.ts';
import { Select } from '../../../ui/form.tsx';
import { useWorkspace } from '../../workspace/store.ts';
import { useSetting } from '../config-store.ts';
import { SelectSetting, TextSetting } from '../controls.tsx';
import { FolderSetting, ListSetting } from '../launch-controls.tsx';
import { SettingRow } from '../layout.tsx';
import { NamedEntries } from '../named-entries.tsx';
import { toolOptions, useToolList } from '../use-tool-list.ts';

function WorktreeChoice({ at }: { at: string[] }): ReactNode {
  const { value, error, set } = useSetting<boolean>(at);
  return (
    <SettingRow label="Worktree" error={error}>
      {(id) => (
        <div className="w-56">
          <Select
            id={id}
            value={String(value ?? '')}
            options={[
              ['', 'As usual'],
              ['true', 'Its own worktree'],
              ['false', 'The folder itself'],
            ]}
            onChange={(chosen) => set(chosen ? chosen === 'true' : null)}
          />
        </div>
      )}
    </SettingRow>
  );
}

export function PresetsSection(): ReactNode {
  const tools = useToolList();
  const defaultTool = useWorkspace(({ settings }) => settings.defaultTool);
  return (
    <NamedEntries<Preset>
      table="presets"
      noun="preset"
      help="A kind of session that you start often. Choose it in the new-session dialog or the palette."
      example="Bug fix"
      canRename
      create={() => ({ tool: defaultTool })}
      summary={describePreset}
    >
      {(name, { tool = defaultTool, model, task }) => {
        const at = (key: keyof Preset): string[] => ['presets', name, key];
        const chosen = tools.find((candidate) => candidate.name === tool);
        return (
          <>
            <SelectSetting
              at={at('tool')}
              label="Agent"
              options={toolOptions(tools)}
              fallback={defaultTool}
            />
            {(chosen?.takesModel || model) && (
              <TextSetting at={at('model')} label="Model" placeholder="The agent’s default" mono />
            )}
            <ListSetting at={at('extra_args')} label="Arguments" placeholder="None" />
            <FolderSetting at={at('path')} label="Folder" placeholder="As usual" />
            <TextSetting at={at('group')} label="Group" placeholder="As usual" />
            <WorktreeChoice at={at('worktree')} />
            {(chosen?.takesTask || task) && (
              <TextSetting at={at('task')} label="Task" placeholder="Optional" multiline />
            )}
          </>
        );
      }}
    </NamedEntries>
  );
}
