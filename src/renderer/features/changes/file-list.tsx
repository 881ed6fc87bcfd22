import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { Check, GitCompareArrows, MessageSquare } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { ChangedFile, ChangeSet, Conflict } from '../../../shared/changes.ts';
import { baseName } from './marks.tsx';
import { selectFile, useReview } from './store.ts';

const ROW_HEIGHT = 24;
const LETTERS: Record<ChangedFile['status'], [letter: string, colour: string]> = {
  added: ['A', 'text-working'],
  untracked: ['U', 'text-working'],
  modified: ['M', 'text-muted'],
  renamed: ['R', 'text-finished'],
  deleted: ['D', 'text-failed'],
  conflicted: ['!', 'text-failed'],
  unchanged: ['·', 'text-faint'],
};

export function Counts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {added > 0 && <span className="text-working">+{added.toLocaleString('en')}</span>}
      {removed > 0 && <span className="text-failed">−{removed.toLocaleString('en')}</span>}
    </span>
  );
}

function FileRow({
  file,
  comments,
  conflicts,
}: {
  file: ChangedFile;
  comments: number;
  conflicts: boolean;
}): ReactNode {
  const { path, status, staging, isViewed, kind } = file;
  const [letter, colour] = LETTERS[status];
  const name = baseName(path);
  return (
    <>
      <span
        title={status}
        className={clsx('grid w-3.5 shrink-0 place-items-center font-mono text-xs font-semibold', colour)}
      >
        {isViewed ? <Check aria-label="Viewed" className="text-faint" /> : letter}
      </span>
      <span className={clsx('max-w-[70%] shrink-0 truncate', isViewed && 'text-faint')}>{name}</span>
      <span className="min-w-0 flex-1 truncate text-xs text-faint">
        {path.slice(0, -name.length).replace(/\/$/, '')}
      </span>
      {conflicts && <GitCompareArrows aria-label="Would conflict" className="size-3! text-blocked-ink" />}
      {comments > 0 && (
        <span className="flex items-center gap-0.5 text-xs text-accent">
          <MessageSquare className="size-3!" /> {comments}
        </span>
      )}
      {staging && staging !== 'unstaged' && (
        <span className="shrink-0 rounded-sm bg-selected px-1 text-xs text-muted">
          {staging === 'partly' ? 'partly staged' : 'staged'}
        </span>
      )}
      {kind === 'text' ? <Counts {...file} /> : <span className="text-xs text-faint">{kind}</span>}
    </>
  );
}

export function FileList({
  changes: { files, comments },
  conflicts,
}: {
  changes: ChangeSet;
  conflicts: Conflict[];
}): ReactNode {
  const path = useReview((review) => review.path);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 5,
    paddingStart: 4,
    paddingEnd: 4,
  });
  useEffect(() => {
    list.scrollToIndex(useReview.getState().changes?.files.findIndex((file) => file.path === path) ?? 0);
  }, [path, list]);

  return (
    <div
      ref={scroller}
      tabIndex={-1}
      className="max-h-[28%] shrink-0 overflow-y-auto border-b outline-none @4xl:max-h-none @4xl:w-68 @4xl:border-r @4xl:border-b-0"
    >
      <div
        role="listbox"
        aria-label="Changed files"
        className="relative"
        style={{ height: list.getTotalSize() }}
      >
        {list.getVirtualItems().map(({ index, start }) => {
          const file = files[index] as ChangedFile;
          return (
            <div
              key={file.path}
              role="option"
              aria-label={file.path}
              aria-selected={file.path === path}
              title={file.path}
              style={{ top: start, height: ROW_HEIGHT }}
              className="absolute inset-x-1.5 flex items-center gap-2 rounded-sm px-1.5 text-sm hover:bg-hover aria-selected:bg-selected"
              onClick={() => selectFile(file.path)}
            >
              <FileRow
                file={file}
                comments={comments.filter((comment) => comment.path === file.path).length}
                conflicts={conflicts.some((conflict) => conflict.files.includes(file.path))}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}
