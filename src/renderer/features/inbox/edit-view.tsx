import { memo, type ReactNode, useMemo } from 'react';
import type { DiffLine, FileDiff } from '../../../shared/edit.ts';
import { withHiddenShown } from '../../../shared/inbox.ts';
import { markWords, MAX_LINE_LENGTH, tokensOf, useColours } from '../changes/colours.ts';
import '../changes/diff.css';

/** A longer diff has no syntax colours and no marked words, each of which costs several elements a line. */
const MAX_COLOURED_LINES = 400;
const SIDES = { '-': 'old', '+': 'new', ' ': undefined };

/** For each line, the one that it replaces or that replaces it. */
function partnersOf(lines: DiffLine[]): Map<number, number> {
  const partners = new Map<number, number>();
  const signs = lines.map(({ sign }) => sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(?<!-)(-+)(\++)/g)) {
    for (let at = index; at < index + Math.min(removed.length, added.length); at++)
      partners.set(at, at + removed.length).set(at + removed.length, at);
  }
  return partners;
}

/** Every line of an edit, at its whole length. */
export const EditView = memo(function EditView({ diff }: { diff: FileDiff }): ReactNode {
  const { path, note, lines } = diff;
  const texts = useMemo(() => lines.map(({ text }) => withHiddenShown(text)), [lines]);
  const isColoured = lines.length <= MAX_COLOURED_LINES;
  useColours((version) => isColoured && version);
  const partners = partnersOf(isColoured ? lines : []);
  const count = (wanted: string): number => lines.filter(({ sign }) => sign === wanted).length;
  const hasNumbers = lines.some(({ number }) => number !== undefined);

  function code(text: string, index: number): ReactNode {
    if (!isColoured || text.length > MAX_LINE_LENGTH) return text;
    return markWords(tokensOf(path, texts, index), texts[partners.get(index) ?? -1]).map((token, at) => {
      // On a mark's stronger tint, the syntax colours are too faint.
      return token.isChanged ? (
        <mark key={at}>{token.text}</mark>
      ) : (
        <span key={at} style={{ color: token.colour }}>
          {token.text}
        </span>
      );
    });
  }

  return (
    <figure className="diff overflow-hidden rounded-md border text-sm/5">
      <figcaption className="flex items-baseline gap-2 border-b bg-chrome px-3 py-1.5 last:border-b-0">
        <span className="font-mono font-medium wrap-anywhere select-text">{withHiddenShown(path)}</span>
        {note && <span className="wrap-anywhere text-muted">{withHiddenShown(note)}</span>}
        <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
          +{count('+')} −{count('-')}
        </span>
      </figcaption>
      {lines.map(({ sign, number }, index) => {
        const text = texts[index] ?? '';
        if (sign === '@') {
          return (
            (index > 0 || text !== '') && (
              <div key={index} className="bg-hover px-3 font-mono wrap-anywhere text-muted">
                ⋯ {text}
              </div>
            )
          );
        }
        return (
          <div key={index} data-change={SIDES[sign]} className="flex font-mono">
            {hasNumbers && <span className="w-10 shrink-0 text-right text-muted">{number}</span>}
            <span className="w-6 shrink-0 text-center text-muted">{sign === '-' ? '−' : sign}</span>
            <code className="min-h-5 min-w-0 flex-1 pr-3 wrap-anywhere whitespace-pre-wrap select-text">
              {code(text, index)}
            </code>
          </div>
        );
      })}
    </figure>
  );
});
