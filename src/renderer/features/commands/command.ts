import type { LucideIcon } from 'lucide-react';
import type { MenuEntry } from '../../../shared/bridge.ts';
import type { PendingQuestion } from '../../../shared/session.ts';

/** What a command acts on: the thing that was right-clicked, or else the one with the keyboard. */
export interface Target {
  sessionId?: string;
  /** Several selected sessions, in place of one. */
  sessionIds?: string[];
  group?: string;
  paneId?: string;
  tabId?: string;
  /** It is a card of the overview. */
  isCard?: boolean;
  /** An agent that runs in no session. */
  agentId?: string;
  /** What the session asked when the target was taken. */
  question?: PendingQuestion;
}

export interface Command {
  id: string;
  label: string;
  /** The label in a context menu, where the target goes without saying. */
  short?: string;
  icon?: LucideIcon;
  /** Its native menu, and its heading in the palette and the help sheet. */
  menu: MenuEntry['menu'];
  /** Its default keys, as `normalizeKeys` spells them. Those of the sidebar are in sidebar-keys.ts. */
  keys?: { mac: string; other: string };
  /** Left out of the palette and the native menu. */
  unlisted?: boolean;
  /** Left out of the native menu only. */
  notInMenuBar?: boolean;
  /** It means nothing unless the session list has the focus. */
  sidebarOnly?: boolean;
  /** The commands that it chooses between, whose hints then show its key. */
  standsFor?: string[];
  /** It runs again while its key is held. */
  repeats?: boolean;
  danger?: boolean;
  /** Said when its key is pressed on a session to which it does not apply. */
  needs?: string;
  /** What it would do to the target, or nothing where it does not apply. */
  action(target: Target): (() => void) | undefined;
}

/** Cmd on macOS and Ctrl+Shift elsewhere, since plain Ctrl belongs to the agent. */
export function shortcut(key: string, mac = key): Command['keys'] {
  return { mac: `Cmd+${mac}`, other: `Ctrl+Shift+${key}` };
}
