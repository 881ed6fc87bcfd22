import type { ReactNode } from 'react';
import { type ConfigTable, valueAt } from '../../../../shared/config.ts';
import type { Tool } from '../../../../shared/workspace.ts';
import { shortPath } from '../../workspace/store.ts';
import { useConfig, useSetting } from '../config-store.ts';
import { TextSetting } from '../controls.tsx';
import { ListSetting } from '../launch-controls.tsx';
import { SettingGroup } from '../layout.tsx';
import { NamedEntries } from '../named-entries.tsx';
import { useToolList } from '../use-tool-list.ts';

function Agent({ name, label, executable, installHint }: Tool): ReactNode {
  const alias = useSetting<string>([name, 'default_model']).value;
  const hasCommand = useSetting<string>([name, 'command']).value;
  const missing = hasCommand ? 'Its command was not found.' : `Not installed. To install it: ${installHint}`;
  return (
    <SettingGroup
      title={label}
      help={<span className="select-text">{executable ? shortPath(executable) : missing}</span>}
    >
      <TextSetting at={[name, 'command']} label="Command" placeholder={name} mono />
      <TextSetting at={[name, 'model']} label="Model" placeholder={alias || 'The agent’s default'} mono />
      <ListSetting at={[name, 'extra_args']} label="Arguments" placeholder="None" />
    </SettingGroup>
  );
}

function CustomTool({ name }: { name: string }): ReactNode {
  const at = (key: string): string[] => ['tools', name, key];
  return (
    <>
      <TextSetting at={at('command')} label="Command" mono required />
      <TextSetting at={at('label')} label="Shown as" placeholder={name} />
      <ListSetting
        at={at('prompt_patterns')}
        label="Idle when it shows"
        help="Text, or re: and a regular expression; one a line. Tasks and messages need this."
        placeholder="re:^> "
        multiline
      />
      <ListSetting at={at('busy_patterns')} label="Working when it shows" placeholder="Thinking" multiline />
      <ListSetting at={at('blocked_patterns')} label="Asking when it shows" placeholder="(y/n)" multiline />
    </>
  );
}

export function AgentsSection(): ReactNode {
  const written = useConfig()?.written ?? {};
  const tools = useToolList();
  const builtIn = tools.filter(({ name, takesModel }) => takesModel || !valueAt(written, ['tools', name]));
  if (tools.length === 0) return <p className="text-faint">Looking for installed agents…</p>;
  return (
    <>
      <p className="mb-5 text-sm/4.5 text-muted">A change applies to a session when it next starts.</p>
      {builtIn
        .filter(({ takesModel }) => takesModel)
        .map((tool) => (
          <Agent key={tool.name} {...tool} />
        ))}
      <NamedEntries<ConfigTable>
        table="tools"
        noun="tool"
        title="Custom tools"
        help="Any other program that runs in a terminal. Muster reads its state from the screen."
        example="aider"
        reserved={builtIn.map(({ name }) => name)}
        warning="Sessions that use it cannot be started again."
        create={(command) => ({ command })}
        summary={({ command }) => String(command)}
      >
        {(name) => <CustomTool name={name} />}
      </NamedEntries>
    </>
  );
}
