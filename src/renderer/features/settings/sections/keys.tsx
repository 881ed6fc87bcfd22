import { type ReactNode, useState } from 'react';
import { KEY_SECTIONS } from '../../../../shared/keys.ts';
import { isMac } from '../../../bridge.ts';
import { Button } from '../../../ui/button.tsx';
import { holdsWords, wordsOf } from '../../../ui/search.ts';
import { useKeymap } from '../../commands/bindings.ts';
import type { Command } from '../../commands/command.ts';
import { KEY_COLUMNS, KeyRow } from '../../commands/key-row.tsx';
import { configName, SCOPES } from '../../commands/keymap.ts';
import { formatAccelerator } from '../../commands/keys.ts';
import { COMMANDS } from '../../commands/table.ts';
import { openOverlay } from '../../overlays/store.ts';
import { attempt } from '../../overlays/toast-store.ts';
import { useWorkspace } from '../../workspace/store.ts';
import { saveConfig } from '../config-store.ts';
import { SettingGroup } from '../layout.tsx';

const HEADINGS: Record<Command['menu'], string> = {
  File: 'General',
  Help: 'General',
  View: 'General',
  Session: 'Sessions and groups',
  Window: 'Panes and tabs',
};
const ORDER = [...new Set(Object.values(HEADINGS)), 'Session list'];

function resetAll(): void {
  openOverlay({
    kind: 'confirm',
    title: 'Reset all keys?',
    text: 'Every command gets its default keys back, and [keys] and [sidebar_keys] are deleted from config.toml.',
    action: 'Reset all',
    onConfirm: () =>
      attempt(saveConfig(SCOPES.map((scope) => ({ key: [KEY_SECTIONS[scope]], value: null })))),
  });
}

export function KeysSection(): ReactNode {
  const { byCommand } = useKeymap();
  const isChanged = useWorkspace(({ settings }) =>
    SCOPES.some((scope) => Object.keys(settings.keys?.[scope] ?? {}).length > 0),
  );
  const [query, setQuery] = useState('');
  const found = COMMANDS.filter((command) => {
    const keys = byCommand.get(command.id)?.map((one) => formatAccelerator(one.keys, isMac)) ?? [];
    return holdsWords(
      { name: command.label, keywords: [configName(command), ...keys].join(' ') },
      wordsOf(query),
    );
  });
  const groups = Map.groupBy(found, ({ menu, sidebarOnly }) => (sidebarOnly ? ORDER.at(-1) : HEADINGS[menu]));

  return (
    <>
      <p className="mb-3 text-sm/4.5 text-muted">
        Choose a key, or + to add one, and press the new keys. Keys of the sidebar work while the session list
        has the focus, so they can be plain letters.
      </p>
      <div className="mb-5 flex gap-2">
        <input
          aria-label="Find a command or key"
          placeholder="Find a command or key"
          spellCheck={false}
          value={query}
          className="field h-7 text-sm"
          onChange={({ target }) => setQuery(target.value)}
        />
        <Button disabled={!isChanged} onClick={resetAll}>
          Reset all
        </Button>
      </div>
      {ORDER.filter((title) => groups.has(title)).map((title) => (
        <SettingGroup key={title} title={title}>
          <div aria-hidden className={`${KEY_COLUMNS} py-1.5 text-xs font-medium text-faint`}>
            <span>Command</span>
            <span>Anywhere</span>
            <span>In the sidebar</span>
          </div>
          {groups.get(title)?.map((command) => (
            <KeyRow key={command.id} command={command} />
          ))}
        </SettingGroup>
      ))}
      {found.length === 0 && (
        <p className="py-8 text-center text-muted">No command matches. Try fewer words.</p>
      )}
    </>
  );
}
