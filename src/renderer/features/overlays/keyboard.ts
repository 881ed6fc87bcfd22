import { create } from 'zustand';
import { useOverlay } from './store.ts';

type Area = 'panes' | 'sidebar' | 'filter' | 'tabs' | 'changes';

/** A name that is being edited in place, or keys that are being recorded. The id of a new group is its parent's path. */
export interface Edit {
  kind: 'session' | 'card' | 'pane' | 'group' | 'new-group' | 'tab' | 'keys';
  id: string;
}

interface KeyboardState {
  /** Where the keyboard goes whenever no dialog, menu or edit has it. */
  area: Area;
  requests: number;
  edit: Edit | null;
}

export const useKeyboard = create<KeyboardState>(() => ({ area: 'panes', requests: 1, edit: null }));

export function giveKeyboardTo(area: Area): void {
  useKeyboard.setState(({ requests }) => ({ area, requests: requests + 1 }));
}

/** Records where the user has put the focus, without moving it. */
export function noteKeyboardIn(area: Area): void {
  const state = useKeyboard.getState();
  if (state.area !== area && !state.edit) useKeyboard.setState({ area });
}

/** Zero while the area must leave the focus alone, and a new number each time that it should take it. */
export function useKeyboardTurn(area: Area): number {
  const covered = useOverlay(Boolean);
  return useKeyboard((state) => (state.area === area && !state.edit && !covered ? state.requests : 0));
}

export function setEdit(edit: Edit | null): void {
  useKeyboard.setState({ edit });
}

export function useIsEditing(kind: Edit['kind'], id: string): boolean {
  return useKeyboard(({ edit }) => edit?.kind === kind && edit.id === id);
}

/** A click or drag on something that takes no keys, such as the status bar, must not leave typing with nowhere to go. */
export function catchStrayFocus(): void {
  function check({ target }: Event): void {
    const onText = target instanceof Element && target.closest('.select-text');
    // A dialog or menu that has just given the keyboard back to the list must not send its next key to an agent.
    const inPopup = target instanceof Element && target.closest('.popup');
    const stray = document.activeElement?.matches(inPopup ? 'body' : 'body, [role=tree]');
    if (stray && !onText) giveKeyboardTo('panes');
  }
  for (const type of ['click', 'drop', 'dragend']) window.addEventListener(type, check);
  window.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && document.activeElement?.matches('[role=separator]'))
      giveKeyboardTo('panes');
  });
}
