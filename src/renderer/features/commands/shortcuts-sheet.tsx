import type { ReactNode } from 'react';
import { isMac } from '../../bridge.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { PANEL_KEYS } from '../changes/key-help.ts';
import { closeOverlay } from '../overlays/store.ts';
import type { Command } from './command.ts';
import { shortcutLabel } from './run.ts';
import { commandById, COMMANDS } from './table.ts';

type Line = [label: string, keys: string];

function linesOf(...menus: Command['menu'][]): Line[] {
  return COMMANDS.flatMap((command): Line[] => {
    const keys = shortcutLabel(command);
    return keys && !command.unlisted && menus.includes(command.menu) ? [[command.label, keys]] : [];
  });
}

const modifier = isMac ? '⌘' : 'Ctrl+Shift+';

const SECTIONS: Record<string, Line[]> = {
  General: linesOf('Session', 'File', 'View', 'Help'),
  'In the sidebar': [
    ['Move, collapse, expand', '↑ ↓ ← →'],
    ['Open', 'Enter'],
    ['Rename', 'F2'],
    ['Reorder', isMac ? '⌥↑ ⌥↓' : 'Alt+↑ ↓'],
    ['All actions', 'Shift+F10'],
  ],
  'Panes and tabs': [
    ...linesOf('Window'),
    ['Focus pane by number', `${shortcutLabel(commandById('pane.focus1'))}…9`],
  ],
  'In the changes panel': PANEL_KEYS,
  'In a terminal': [
    ['Copy', `${modifier}C`],
    ['Paste', `${modifier}V`],
  ],
};

export function ShortcutsSheet(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" className="w-180" onClose={closeOverlay}>
      <div tabIndex={0} className="overflow-y-auto px-5 outline-none">
        <div className="columns-2 gap-10">
          {Object.entries(SECTIONS).map(([heading, lines]) => (
            <section key={heading} className="break-inside-avoid pb-4">
              <h3 className="mb-1 text-xs font-medium text-faint">{heading}</h3>
              <dl>
                {lines.map(([label, keys]) => (
                  <div key={label} className="flex h-7 items-center justify-between gap-3">
                    <dt className="truncate">{label.replace('…', '')}</dt>
                    <dd className="shrink-0 rounded-sm bg-selected px-1.5 py-0.5 text-xs text-muted">
                      {keys}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </div>
      <p className="border-t px-5 py-3 text-sm text-faint">Plain Ctrl keys and Esc always go to the agent.</p>
    </Dialog>
  );
}
