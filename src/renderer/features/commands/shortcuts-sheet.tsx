import { type ReactNode, useState } from 'react';
import type { KeyScope } from '../../../shared/keys.ts';
import { isMac } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { holdsWords, wordsOf } from '../../ui/search.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { closeOverlay } from '../overlays/store.ts';
import { usePage } from '../pages/store.ts';
import { keysOf, useKeymap } from './bindings.ts';
import type { Command } from './command.ts';
import { FIXED_KEYS, type KeyHelp } from './fixed-keys.ts';
import { KeyCap } from './key-cap.tsx';
import { keyText } from './key-text.ts';
import { formatAccelerator } from './keys.ts';
import { invoke } from './run.ts';
import { commandById, COMMANDS } from './table.ts';

type Line = KeyHelp['lines'][number];

const MOVING = /^list\.(down|up|page|first|last|fold|unfold|toggleFold|open|menu|leave|select)|^filter\./;

function linesOf(scope: KeyScope, includes: (command: Command) => boolean): Line[] {
  return COMMANDS.filter(includes).flatMap((command): Line[] => {
    const keys = keysOf(command, scope).map((one) => formatAccelerator(one, isMac));
    return keys.length > 0 ? [[command.label, keys.join(' ')]] : [];
  });
}

/** One line for the nine, as long as their keys differ only in the digit. */
function paneNumbers(): Line[] {
  const lines = linesOf('window', ({ id }) => /^pane\.focus\d/.test(id));
  const first = lines[0]?.[1] ?? '';
  const isRun =
    lines.length === 9 && lines.every(([, keys], at) => keys === first.replace(/1$/, `${at + 1}`));
  return isRun ? [['Focus pane by number', `${first}…9`]] : lines;
}

/** Those of the place that has the keyboard come first. */
function sections(): KeyHelp[] {
  const anywhere = [
    { heading: 'Anywhere', lines: linesOf('window', ({ menu }) => menu !== 'Window') },
    {
      heading: 'Panes and tabs',
      lines: [
        ...linesOf('window', ({ menu, id }) => menu === 'Window' && !/^pane\.focus\d/.test(id)),
        ...paneNumbers(),
      ],
    },
  ];
  const sidebar = [
    { heading: 'In the sidebar: acting', lines: linesOf('sidebar', ({ id }) => !MOVING.test(id)) },
    {
      heading: 'In the sidebar: finding and selecting',
      lines: linesOf('sidebar', ({ id }) => MOVING.test(id)),
    },
  ];
  const { page } = usePage.getState();
  const here =
    useKeyboard.getState().area === 'sidebar'
      ? sidebar
      : FIXED_KEYS.filter((one) => page && one.page === page.name);
  return [...new Set([...here, ...anywhere, ...sidebar, ...FIXED_KEYS])];
}

function Section({ heading, lines }: KeyHelp): ReactNode {
  return (
    <section className="break-inside-avoid pb-4">
      <h3 className="mb-1 text-xs font-medium text-faint">{heading}</h3>
      <dl>
        {lines.map(([label, keys]) => (
          <div key={label} className="flex min-h-6.5 items-center justify-between gap-3">
            <dt className="py-0.5 leading-4">{label.replace('…', '')}</dt>
            <dd className="flex shrink-0 gap-1 text-muted">
              {keys.split(/ +/).map((key, index) => (
                <KeyCap key={index} name={key} isRead />
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutsSheet(): ReactNode {
  useKeymap();
  const [query, setQuery] = useState('');
  const words = wordsOf(query);
  const shown = sections()
    .map(({ heading, lines }) => ({
      heading,
      lines: lines.filter(([name, keys]) =>
        holdsWords({ name, keywords: `${keyText(keys)} ${heading}` }, words),
      ),
    }))
    .filter(({ lines }) => lines.length > 0);
  return (
    <Dialog title="Keyboard shortcuts" className="w-260" onClose={closeOverlay}>
      <input
        aria-label="Find a shortcut"
        placeholder="Find a shortcut"
        spellCheck={false}
        value={query}
        className="field absolute top-3.5 right-13 h-7 w-56! max-w-2/5 text-sm"
        onChange={({ target }) => setQuery(target.value)}
      />
      <div
        role="group"
        aria-label="Shortcuts"
        tabIndex={0}
        className="overflow-y-auto px-5 focus-visible:-outline-offset-2"
      >
        <div className="columns-[18rem] gap-9">
          {shown.map((section) => (
            <Section key={section.heading} {...section} />
          ))}
        </div>
        {shown.length === 0 && (
          <p className="py-8 text-center text-muted">No shortcut matches. Any command can be given one.</p>
        )}
      </div>
      <DialogFooter>
        <p className="flex-1 text-sm text-faint">In a terminal, every other key goes to the agent.</p>
        <Button onClick={() => invoke(commandById('app.keys'))}>Change keys</Button>
      </DialogFooter>
    </Dialog>
  );
}
