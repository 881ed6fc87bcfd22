import { clsx } from 'clsx';
import { Check, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReviewComment } from '../../../shared/changes.ts';
import { IconButton } from '../../ui/button.tsx';
import { editComment, resolveComment } from './actions.ts';

export function linesLabel({
  line,
  endLine,
  side,
}: Pick<ReviewComment, 'line' | 'endLine' | 'side'>): string {
  return `${side === 'old' ? 'old ' : ''}${endLine > line ? `lines ${line}–${endLine}` : `line ${line}`}`;
}

export function CommentCard({
  comment,
  isSelected,
}: {
  comment: ReviewComment;
  isSelected: boolean;
}): ReactNode {
  const { text, quote, isSent, isOutdated } = comment;
  return (
    <div className="px-3 py-1.5">
      <article
        aria-label={`Comment on ${linesLabel(comment)}`}
        className={clsx(
          'max-w-160 rounded-md border bg-raised pr-1 pb-2 pl-3 font-sans text-base',
          isSelected ? 'border-accent' : 'border-line-strong',
        )}
      >
        <header className="flex h-8 items-center text-xs text-faint">
          <span className="flex-1 truncate">
            <span className={clsx('font-medium', !isSent && 'text-accent')}>
              {isSent ? 'Sent' : 'Not sent yet'}
            </span>
            {` · ${linesLabel(comment)}${isOutdated ? ' · changed since' : ''}`}
          </span>
          <IconButton icon={Pencil} label="Edit comment" tabIndex={-1} onClick={() => editComment(comment)} />
          <IconButton
            icon={Check}
            label="Resolve"
            title="Resolve (r)"
            tabIndex={-1}
            onClick={() => resolveComment(comment)}
          />
        </header>
        {isOutdated && (
          <pre className="mr-2 mb-1.5 overflow-hidden border-l-2 pl-2 text-sm text-faint">{quote}</pre>
        )}
        <p className="pr-2 wrap-anywhere whitespace-pre-wrap select-text">{text}</p>
      </article>
    </div>
  );
}
