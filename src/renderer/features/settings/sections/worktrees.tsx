import type { ReactNode } from 'react';
import { useSetting } from '../config-store.ts';
import { NumberSetting, SelectSetting, SwitchSetting, TextSetting } from '../controls.tsx';
import { SettingGroup } from '../layout.tsx';

const at = (key: string): string[] => ['worktree', key];

export function WorktreesSection(): ReactNode {
  const hasTemplate = useSetting<string>(at('path_template')).value;
  return (
    <>
      <SettingGroup title="New worktrees">
        <SwitchSetting
          at={at('default_enabled')}
          label="A worktree for each task"
          help="In the window, a task in a git repository gets its own branch and folder."
        />
        <SelectSetting
          at={at('default_location')}
          label="Location"
          help={hasTemplate && 'The path template is used instead.'}
          options={[
            ['subdirectory', 'Inside the repository'],
            ['sibling', 'Beside the repository'],
          ]}
        />
        <TextSetting
          at={at('path_template')}
          label="Path template"
          help="Any other place, with {repo-root}, {repo-name}, {branch} and {session-id}."
          placeholder="~/wt/{repo-name}/{branch}"
          mono
        />
        <TextSetting
          at={at('branch_prefix')}
          label="Branch prefix"
          help="For the names that Muster makes up."
          placeholder="None"
          mono
        />
      </SettingGroup>
      <SettingGroup title="Setup and teardown scripts">
        <SelectSetting
          at={at('run_repo_scripts')}
          label="Run a repository’s scripts"
          options={[
            ['prompt', 'Ask when new or changed'],
            ['always', 'Always, without asking'],
            ['never', 'Never'],
          ]}
        />
        <NumberSetting at={at('setup_timeout_seconds')} label="Time limit in seconds" help="0 is no limit." />
      </SettingGroup>
      <SettingGroup title="Ports" help="Each worktree gets its own, and the first as PORT.">
        <NumberSetting at={at('first_port')} label="First port" />
        <NumberSetting at={at('port_count')} label="Ports for each worktree" help="0 gives none." />
      </SettingGroup>
    </>
  );
}
