import type { KeyboardEvent } from 'react';
import type { ChangedFile } from '../../../shared/changes.ts';
import { changeLayout, useLayout } from '../layout/store.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import * as actions from './actions.ts';
import { isLine, keyOf, type Row } from './diff-rows.ts';
import { panelOf, withPanel } from './panel-layout.ts';
import { isSplit, rowsOf, selectedFile, selectFile, selectionOf, useReview } from './store.ts';

const PAGE_ROWS = 25;

function here(): { rows: Row[] } & ReturnType<typeof selectionOf> {
  const rows = rowsOf(useReview.getState());
  return { rows, ...selectionOf(rows, useReview.getState()) };
}

export function moveTo(index: number, extend = false): void {
  const { rows, at } = here();
  const [from, row] = [rows[at], rows[Math.max(0, Math.min(index, rows.length - 1))]];
  if (from && row)
    useReview.setState(({ anchor }) => ({
      cursor: keyOf(row),
      anchor: extend ? (anchor ?? keyOf(from)) : undefined,
    }));
}

const step = (by: number, extend = false): void => moveTo(here().at + by, extend);

function stepFile(by: number): void {
  const { changes, path } = useReview.getState();
  const files = changes?.files ?? [];
  selectFile(files[files.findIndex((file) => file.path === path) + by]?.path ?? path);
}

/** To the next change or comment, and past the last to the next file. */
function stepChange(by: 1 | -1): void {
  const { rows, at } = here();
  for (let index = at + by; rows[index]; index += by) {
    const kind = rows[index]?.kind;
    if (kind === 'comment' || (kind === 'changed' && rows[index - 1]?.kind !== kind)) return moveTo(index);
  }
  stepFile(by);
}

/** Comments on the selected lines, unfolds a gap, or edits a comment. */
export function activate(): void {
  const { rows, at, from, to } = here();
  const { shown, side: wanted, unfolded, draft } = useReview.getState();
  const row = rows[at];
  if (row?.kind === 'comment' && from === to) return actions.editComment(row.comment);
  if (row?.kind === 'gap' && from === to)
    return useReview.setState({ unfolded: [...unfolded, row.run], cursor: `old ${row.start}` });
  const selected = rows.slice(from, to + 1).filter(isLine);
  const sides = isSplit(shown) && wanted === 'old' ? (['old', 'new'] as const) : (['new', 'old'] as const);
  const side = sides.find((candidate) => selected.some((line) => line[candidate])) ?? 'new';
  const numbers = selected.flatMap((line) => line[side] ?? []);
  const [line, endLine, blob] = [numbers[0], numbers.at(-1), shown?.file.blobs[side]];
  // What has been typed moves to the new lines, and is never dropped.
  if (shown && line && endLine && blob)
    useReview.setState({
      draft: { path: shown.file.path, side, line, endLine, text: draft?.text ?? '', target: { blob } },
    });
}

function onFile(act: (file: ChangedFile) => void): () => void {
  return () => {
    const file = selectedFile(useReview.getState());
    if (file) act(file);
  };
}

function markAndGoOn(file: ChangedFile): void {
  actions.markViewed(file);
  if (!file.isViewed) stepFile(1);
}

function resolve(): void {
  const { rows, at } = here();
  const row = rows[at];
  if (row?.kind !== 'comment') return;
  step(-1);
  actions.resolveComment(row.comment);
}

export const toggleSplit = (): void =>
  changeLayout(withPanel({ split: !panelOf(useLayout.getState()).split }));

function toggleScope(): void {
  changeLayout(withPanel({ scope: panelOf(useLayout.getState()).scope === 'base' ? 'uncommitted' : 'base' }));
}

const MOVES: Record<string, () => void> = {
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  j: () => step(1),
  k: () => step(-1),
  'Shift+ArrowDown': () => step(1, true),
  'Shift+ArrowUp': () => step(-1, true),
  PageDown: () => step(PAGE_ROWS),
  PageUp: () => step(-PAGE_ROWS),
  Home: () => moveTo(0),
  End: () => moveTo(Infinity),
  ArrowRight: () => stepFile(1),
  ArrowLeft: () => stepFile(-1),
  n: () => stepChange(1),
  p: () => stepChange(-1),
  h: () => useReview.setState({ side: 'old' }),
  l: () => useReview.setState({ side: 'new' }),
};

/** No plain letter discards or publishes, as words meant for a terminal may land here. */
const DEEDS: Record<string, () => void> = {
  Enter: activate,
  c: activate,
  r: resolve,
  v: onFile(markAndGoOn),
  s: onFile(actions.toggleStaged),
  'Shift+s': actions.toggleAllStaged,
  'Shift+c': actions.startCommit,
  e: actions.openInEditor,
  u: toggleSplit,
  b: toggleScope,
  'Mod+Backspace': onFile(actions.discard),
  'Mod+z': actions.undoDiscard,
  'Mod+Enter': actions.sendComments,
  Escape: () => giveKeyboardTo('panes'),
};

export function onPanelKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, shiftKey } = event;
  const name = `${ctrlKey || metaKey ? 'Mod+' : ''}${shiftKey ? 'Shift+' : ''}${key.length === 1 ? key.toLowerCase() : key}`;
  const isTheControls =
    target instanceof HTMLTextAreaElement || (name === 'Enter' && target instanceof HTMLButtonElement);
  if (isTheControls || event.altKey || !(name in MOVES || name in DEEDS)) return;
  event.preventDefault();
  (MOVES[name] ?? (event.repeat ? undefined : DEEDS[name]))?.();
}
