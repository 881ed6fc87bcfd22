import {
  AArrowDown,
  AArrowUp,
  Accessibility,
  ArrowDownToLine,
  ArrowUpToLine,
  ClipboardPaste,
  Copy,
  RotateCcw,
  TextSearch,
  TextSelect,
} from 'lucide-react';
import { FONT_SIZES } from '../../../shared/terminal-settings.ts';
import { call } from '../../bridge.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { copySelection, pasteClipboard } from './clipboard.ts';
import { type ShownTerminal, shownTerminals } from './store.ts';

const currentSettings = () => useWorkspace.getState().settings.terminal;

const setTerminal = (key: string, value: number | boolean | null): Promise<unknown> =>
  call('config.set', { edits: [{ key: ['terminal', key], value }] });

/** The size that was last asked for, until the settings have it. Keys come faster than the file is written. */
let wantedSize: number | undefined;
useWorkspace.subscribe(({ settings }) => {
  if (settings.terminal.fontSize === wantedSize) wantedSize = undefined;
});

function zoom(by: number | null): void {
  const { fontSize } = currentSettings();
  const size = by && Math.min(Math.max((wantedSize ?? fontSize) + by, FONT_SIZES.min), FONT_SIZES.max);
  wantedSize = size ?? undefined;
  const saving = setTerminal('font_size', size);
  attempt(saving);
  saving.catch(() => (wantedSize = undefined));
}

async function toggleScreenReader(): Promise<void> {
  const isOn = !currentSettings().screenReader;
  await setTerminal('screen_reader', isOn);
  announce(`Screen reader mode is ${isOn ? 'on' : 'off'}.`);
}

function inTerminal(
  run: (shown: ShownTerminal) => void,
  applies: (shown: ShownTerminal) => boolean = () => true,
): Command['action'] {
  return ({ sessionId = '' }) => {
    const shown = shownTerminals.get(sessionId);
    return shown && applies(shown) ? () => run(shown) : undefined;
  };
}

/** A terminal sends nothing for these, while Ctrl+Shift+- is the agents' undo. */
const zoomKeys = (key: string): Command['keys'] => ({ mac: `Cmd+${key}`, other: `Ctrl+${key}` });

export const terminalCommands = [
  {
    id: 'terminal.find',
    label: 'Find in terminal…',
    short: 'Find…',
    icon: TextSearch,
    menu: 'View',
    keys: shortcut('F'),
    action: inTerminal(({ find }) => find()),
  },
  {
    id: 'terminal.copy',
    label: 'Copy from terminal',
    short: 'Copy',
    icon: Copy,
    menu: 'Session',
    notInMenuBar: true,
    action: inTerminal(
      ({ terminal }) => copySelection(terminal),
      ({ terminal }) => terminal.hasSelection(),
    ),
  },
  {
    id: 'terminal.paste',
    label: 'Paste into terminal',
    short: 'Paste',
    icon: ClipboardPaste,
    menu: 'Session',
    notInMenuBar: true,
    action: inTerminal(
      ({ terminal }) => pasteClipboard(terminal),
      ({ takesInput }) => takesInput,
    ),
  },
  {
    id: 'terminal.selectAll',
    label: 'Select all in terminal',
    short: 'Select all',
    icon: TextSelect,
    menu: 'Session',
    notInMenuBar: true,
    action: inTerminal(({ terminal }) => terminal.selectAll()),
  },
  {
    id: 'terminal.top',
    label: 'Scroll to the top',
    icon: ArrowUpToLine,
    menu: 'View',
    notInMenuBar: true,
    keys: shortcut('Home'),
    action: inTerminal(({ terminal }) => terminal.scrollToTop()),
  },
  {
    id: 'terminal.bottom',
    label: 'Scroll to the bottom',
    icon: ArrowDownToLine,
    menu: 'View',
    notInMenuBar: true,
    keys: shortcut('End'),
    action: inTerminal(({ terminal }) => terminal.scrollToBottom()),
  },
  {
    id: 'terminal.larger',
    label: 'Larger terminal font',
    icon: AArrowUp,
    menu: 'View',
    keys: zoomKeys('='),
    repeats: true,
    action: () => () => zoom(1),
  },
  {
    id: 'terminal.smaller',
    label: 'Smaller terminal font',
    icon: AArrowDown,
    menu: 'View',
    keys: zoomKeys('-'),
    repeats: true,
    action: () => () => zoom(-1),
  },
  {
    id: 'terminal.defaultSize',
    label: 'Default terminal font size',
    icon: RotateCcw,
    menu: 'View',
    keys: zoomKeys('0'),
    action: () => () => zoom(null),
  },
  {
    id: 'terminal.screenReader',
    label: 'Turn screen reader mode on or off',
    icon: Accessibility,
    menu: 'View',
    action: () => () => attempt(toggleScreenReader()),
  },
] as const satisfies Command[];
