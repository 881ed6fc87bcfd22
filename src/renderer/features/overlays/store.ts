import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { CatalogueServer } from '../../../shared/mcp.ts';
import type { Preset } from '../../../shared/saved.ts';
import type { PendingQuestion, Session } from '../../../shared/session.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import type { SavedWork } from '../../../shared/worktree.ts';
import type { Target } from '../commands/command.ts';

export interface Confirmation {
  title: string;
  text: string;
  action: string;
  /** By default the action is shown as a dangerous one. */
  variant?: 'primary';
  onConfirm(): void;
}

export type MenuName = 'session' | 'pane' | 'terminal' | 'group' | 'tab' | 'sidebar' | 'agent';

/** Where the user has said that a new session is to be, which no default overrides. */
export interface ChosenPlace {
  path: string;
  inWorktree?: boolean;
  branch?: string;
}

export type WorktreeDialog = 'fork-worktree' | 'finish-worktree' | 'remove-worktree';

/** What lies over the window. There is one at a time. */
export type Overlay =
  | { kind: 'palette'; sessionsOnly?: boolean }
  | { kind: 'shortcuts' }
  | { kind: 'feedback' }
  | { kind: 'doctor' }
  | { kind: 'edit-session'; session: Session }
  | { kind: 'explain'; sessionId: string }
  | { kind: 'group-folder'; group: string }
  | { kind: 'clean-worktrees' }
  | { kind: 'new-session'; group?: string; path?: string; given?: ChosenPlace; preset?: Preset }
  | { kind: 'pick-group'; title: string; groups: string[]; canCreate?: boolean; onPick(group: string): void }
  | { kind: 'pick'; title: string; emptyText: string; choices(query: string): Choice[] }
  | { kind: 'message'; to: { session: string } | { group: string } | { sessions: string[] } }
  | { kind: 'queue'; sessionId: string }
  | { kind: 'mcps'; sessionId: string }
  | { kind: 'mcp-server'; server?: CatalogueServer }
  | { kind: 'mcp-import' }
  /** A page's own dialog, which so stays in that page's bundle. */
  | { kind: 'dialog'; content: ReactNode }
  | ({ kind: 'confirm' } & Confirmation)
  | { kind: 'question'; sessionId: string; question: PendingQuestion }
  | { kind: WorktreeDialog; session: Session }
  | { kind: 'export'; session: Session }
  | { kind: 'import-share'; file: string }
  | { kind: 'import-agent-deck' }
  | { kind: 'skills'; session: Session }
  | { kind: 'restore-worktree'; saved: SavedWork[] }
  | { kind: 'menu'; menu: MenuName; target: Target; x: number; y: number };

export type OverlayProps<Kind extends Overlay['kind']> = Extract<Overlay, { kind: Kind }>;

export const useOverlay = create<Overlay | null>(() => null);

export function openOverlay(overlay: Overlay): void {
  useOverlay.setState(overlay, true);
}

export function openDialog(content: ReactNode): void {
  openOverlay({ kind: 'dialog', content });
}

/** Runs a dialog's job and then closes the dialog, unless another has taken its place meanwhile. */
export async function closeAfter(job: () => Promise<unknown>): Promise<void> {
  const overlay = useOverlay.getState();
  await job();
  if (useOverlay.getState() === overlay) closeOverlay();
}

export function closeOverlay(): void {
  useOverlay.setState(null, true);
}
