import { clsx } from 'clsx';
import { Plus } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Side } from '../../../shared/changes.ts';
import { markWords, MAX_LINE_LENGTH, tokensOf } from './colours.ts';
import type { LineRow } from './diff-rows.ts';
import { activate, moveTo } from './keys.ts';
import { type Shown, useReview } from './store.ts';

const OTHER = { old: 'new', new: 'old' } as const;

/** What would otherwise be an invisible difference. */
function noteOn(
  { content, lines }: Shown,
  side: Side,
  number: number,
  partner: string | undefined,
): string | false {
  const line = lines[side][number - 1] ?? '';
  if (line.length > MAX_LINE_LENGTH)
    return `… ${(line.length - MAX_LINE_LENGTH).toLocaleString('en')} more characters`;
  if (partner !== undefined && line.endsWith('\r') && !partner.endsWith('\r')) return 'CRLF';
  return (
    number === lines[side].length &&
    content.kind === 'text' &&
    !content[side].endsWith('\n') &&
    'no newline at end'
  );
}

interface CellProps {
  shown: Shown;
  row: LineRow;
  index: number;
  side: Side;
  /** The sides whose line numbers it shows. */
  numbers: Side[];
  isSelected: boolean;
}

function Cell({ shown, row, index, side, numbers, isSelected }: CellProps): ReactNode {
  const number = row[side];
  if (!number) return <div className="min-w-0 flex-1 bg-hover" />;
  const isChanged = row.kind === 'changed';
  const partner = isChanged
    ? shown.lines[OTHER[side]][(row.partner ?? row[OTHER[side]] ?? 0) - 1]
    : undefined;
  const tokens = markWords(tokensOf(shown.file.path, shown.lines[side], number - 1), partner);
  const note = noteOn(shown, side, number, partner);

  function select({ shiftKey }: MouseEvent): void {
    useReview.setState({ side });
    moveTo(index, shiftKey);
  }

  return (
    <div
      data-change={isChanged ? side : undefined}
      className="group relative flex min-w-0 flex-1"
      onClick={select}
    >
      {isSelected && (
        <div className="pointer-events-none absolute inset-0 border-l-2 border-line-strong group-focus-within/panel:border-accent group-focus-within/panel:bg-accent/12" />
      )}
      {numbers.map((own) => (
        <span key={own} className="w-(--gutter) shrink-0 text-right text-faint">
          {row[own]}
        </span>
      ))}
      <span className="w-5 shrink-0 text-center text-(--tint)">
        {isChanged && (side === 'old' ? '−' : '+')}
      </span>
      <button
        type="button"
        tabIndex={-1}
        aria-label={`Comment on line ${number}`}
        className="absolute top-px left-1 hidden size-4 place-items-center rounded-sm bg-accent text-terminal group-hover:grid"
        onClick={(event) => {
          event.stopPropagation();
          if (!isSelected) select(event);
          activate();
        }}
      >
        <Plus />
      </button>
      <code className="min-w-0 flex-1 pr-2 wrap-anywhere whitespace-pre-wrap select-text">
        {tokens.map(({ text, colour, isChanged: isMarked }, at) => {
          const Tag = isMarked ? 'mark' : 'span';
          return (
            <Tag key={at} style={{ color: colour }}>
              {text}
            </Tag>
          );
        })}
        {note && <span className="ml-2 font-sans text-xs text-faint select-none">{note}</span>}
      </code>
    </div>
  );
}

type DiffLineProps = Pick<CellProps, 'shown' | 'row' | 'index' | 'isSelected'> & {
  split: boolean;
  side: Side;
};

export function DiffLine({ split, side, ...cell }: DiffLineProps): ReactNode {
  const { row, shown, isSelected } = cell;
  const sides = (['old', 'new'] as const).filter((own) => shown.file.blobs[own]);
  const chosen = row[side] ? side : OTHER[side];
  return (
    <div className={clsx('flex', split && 'divide-x')}>
      {split ? (
        sides.map((own) => (
          <Cell key={own} {...cell} side={own} numbers={[own]} isSelected={isSelected && own === chosen} />
        ))
      ) : (
        <Cell {...cell} side={row.new ? 'new' : 'old'} numbers={sides} />
      )}
    </div>
  );
}
