import { create } from 'zustand';
import type { ChangedFile, ChangeSet, FileContent, Side } from '../../../shared/changes.ts';
import { focusedSessionId, useLayout } from '../layout/store.ts';
import { buildRows, keyOf, type Row } from './diff-rows.ts';
import { panelOf } from './panel-layout.ts';

/** A file, with the content that was read for it. */
export interface Shown {
  file: ChangedFile;
  content: FileContent | { kind: 'submodule' } | { kind: 'failed'; cause: string };
  lines: Record<Side, string[]>;
}

export interface Draft {
  path: string;
  side: Side;
  line: number;
  endLine: number;
  text: string;
  /** The content that a new comment's lines are in, or the comment that is being edited. */
  target: { blob: string } | { id: string };
}

export interface Review {
  sessionId: string | null;
  /** Undefined while it loads, and null outside git. */
  changes?: ChangeSet | null;
  error?: string;
  hasGh?: boolean;
  path?: string;
  shown?: Shown;
  unfolded: number[];
  /** The keys of the rows at the two ends of the selection. */
  cursor?: string;
  anchor?: string;
  side: Side;
  draft?: Draft;
  isCommitting?: boolean;
  commitMessage: string;
  /** What is under way, or what has just been done. */
  status?: { text: string; isBusy?: boolean };
  discards: { ref: string; path: string }[];
}

const blank = (sessionId: string | null): Review => ({
  sessionId,
  unfolded: [],
  side: 'new',
  commitMessage: '',
  discards: [],
});

/** The review of the session in the focused pane. */
export const useReview = create<Review>(() => blank(focusedSessionId(useLayout.getState())));
/** Those of the others, so that a half-written comment or an Undo outlasts a look at another session. */
const parked = new Map<string | null, Review>();

useLayout.subscribe((layout) => {
  const [review, sessionId] = [useReview.getState(), focusedSessionId(layout)];
  if (sessionId === review.sessionId) return;
  parked.set(review.sessionId, { ...review, shown: undefined });
  useReview.setState(parked.get(sessionId) ?? blank(sessionId), true);
});

/** An answer may arrive after the user has moved on to another session. */
export function changeReview(sessionId: string, change: (review: Review) => Partial<Review>): void {
  const review = parked.get(sessionId);
  if (useReview.getState().sessionId === sessionId) useReview.setState(change);
  else if (review) parked.set(sessionId, { ...review, ...change(review) });
}

export function selectedFile({ changes, path }: Review): ChangedFile | undefined {
  return changes?.files.find((file) => file.path === path);
}

export function selectFile(path: string | undefined): void {
  if (path !== useReview.getState().path)
    useReview.setState({ path, unfolded: [], cursor: undefined, anchor: undefined, side: 'new' });
}

let built: { inputs: unknown[]; rows: Row[] } = { inputs: [], rows: [] };

/** The same array for as long as the shown file, its comments and its folds are the same. */
export function rowsOf({ shown, changes, unfolded }: Review): Row[] {
  const comments = changes?.comments.filter(({ path }) => path === shown?.file.path) ?? [];
  const split = isSplit(shown);
  const inputs = [shown?.content, JSON.stringify(comments), unfolded, split];
  if (inputs.some((input, index) => input !== built.inputs[index])) {
    const edits = shown?.content.kind === 'text' ? shown.content.edits : [];
    built = {
      inputs,
      rows: buildRows({ oldCount: shown?.lines.old.length ?? 0, edits, comments, split, unfolded }),
    };
  }
  return built.rows;
}

/** A file that has only one side takes the whole width. */
export function isSplit(shown: Shown | undefined): boolean {
  return panelOf(useLayout.getState()).split && !!shown?.file.blobs.old && !!shown.file.blobs.new;
}

/** Indexes into the rows. The cursor begins on the first change. */
export function selectionOf(
  rows: Row[],
  { cursor, anchor }: Pick<Review, 'cursor' | 'anchor'>,
): Record<'at' | 'from' | 'to', number> {
  const find = (key?: string): number => (key ? rows.findIndex((row) => keyOf(row) === key) : -1);
  const [found, other] = [find(cursor), find(anchor)];
  const at =
    found >= 0
      ? found
      : Math.max(
          rows.findIndex(({ kind }) => kind === 'changed'),
          0,
        );
  return { at, from: other < 0 ? at : Math.min(at, other), to: Math.max(at, other) };
}
