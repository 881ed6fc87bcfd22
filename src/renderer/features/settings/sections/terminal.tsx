import type { ReactNode } from 'react';
import { isMac } from '../../../bridge.ts';
import { fontList, themeFor } from '../../terminal/appearance.ts';
import { ANSI_COLOURS, DARK, LIGHT, type Scheme } from '../../terminal/schemes.ts';
import { useWorkspace } from '../../workspace/store.ts';
import { NumberSetting, SelectSetting, SwitchSetting, TextSetting } from '../controls.tsx';
import { SettingGroup } from '../layout.tsx';

const at = (key: string): string[] => ['terminal', key];

const optionsOf = (schemes: Record<string, Scheme>): [string, string][] =>
  Object.entries(schemes).map(([name, { label }]) => [name, label]);

/** The terminals are out of sight while this page is open. */
function Sample({ dark }: { dark: boolean }): ReactNode {
  const settings = useWorkspace((state) => state.settings.terminal);
  const theme = themeFor({ settings, dark });
  const font = { fontFamily: fontList(settings.fontFamily), fontSize: settings.fontSize };
  return (
    <div
      className="min-w-0 flex-1 overflow-hidden rounded-md border px-3 py-2.5 leading-normal whitespace-nowrap [font-variant-ligatures:none]"
      style={{ ...font, background: theme.background, color: theme.foreground }}
    >
      <p>$ npm test # 0O 1lI</p>
      <p className="mt-1.5 flex gap-1">
        {ANSI_COLOURS.slice(1, -1).map((name) => (
          <span key={name} className="h-2.5 w-6 rounded-xs" style={{ background: theme[name] }} />
        ))}
      </p>
    </div>
  );
}

export function TerminalSection(): ReactNode {
  return (
    <>
      <SettingGroup title="Look">
        <div aria-hidden className="flex gap-2.5 p-3.5">
          <Sample dark={false} />
          <Sample dark />
        </div>
        <SelectSetting at={at('light_scheme')} label="Light colours" options={optionsOf(LIGHT)} />
        <SelectSetting at={at('dark_scheme')} label="Dark colours" options={optionsOf(DARK)} />
        <TextSetting
          at={at('font_family')}
          label="Font"
          help="A monospace font that is installed."
          placeholder="JetBrains Mono"
        />
        <NumberSetting at={at('font_size')} label="Font size" unit="px" />
        <SelectSetting
          at={at('cursor_style')}
          label="Cursor"
          options={[
            ['block', 'Block'],
            ['bar', 'Bar'],
            ['underline', 'Underline'],
          ]}
        />
      </SettingGroup>
      <SettingGroup title="Keys and clipboard">
        <SwitchSetting at={at('copy_on_select')} label="Copy on select" />
        <SwitchSetting
          at={at('programs_copy')}
          label="Let programs copy"
          help="The program that has the keyboard may set the clipboard. None can read it through the terminal."
        />
        {isMac && (
          <SwitchSetting
            at={at('option_as_meta')}
            label="Use Option as Meta"
            help="Option then no longer types characters such as @ and €."
          />
        )}
        <SwitchSetting
          at={at('screen_reader')}
          label="Screen reader mode"
          help="Announces output, and lets a screen reader go through the rows."
        />
      </SettingGroup>
      <SettingGroup title="Advanced">
        <NumberSetting at={at('scrollback')} label="History" help="For new sessions." unit="lines" />
        <SwitchSetting
          at={at('gpu')}
          label="Draw with the GPU"
          help="Where there is one. Turn it off if text looks wrong."
        />
        <SelectSetting
          at={at('host')}
          label="Host"
          help="What keeps new sessions running while Muster is closed."
          options={[
            ['auto', 'tmux, if it is installed'],
            ['tmux', 'tmux'],
            ['pty', 'Built in'],
          ]}
        />
      </SettingGroup>
    </>
  );
}
