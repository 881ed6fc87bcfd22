import { clsx } from 'clsx';
import { ChevronDown, ChevronRight, CircleAlert } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Passage } from '../../../shared/history.ts';
import { findTerm, fold, type Term } from '../../../shared/search-text.ts';
import { Markdown } from '../../ui/markdown.tsx';
import { When } from './facts.tsx';

/** Of a tool's text, this much is shown at first: from the start, or around the first match. */
const EXCERPT_CHARACTERS = 6000;
const LINK = 'rounded-sm font-sans text-sm text-muted underline underline-offset-2 hover:text-ink';

interface PassageProps {
  passage: Passage;
  /** Its whole text and that of its result, while it is unfolded. */
  texts: string[] | undefined;
  terms: Term[];
  onToggle(): void;
}

export const isFolded = ({ kind }: Passage): boolean => kind === 'reasoning' || kind.startsWith('tool-');

function ToolText({ text, terms }: { text: string; terms: Term[] }): ReactNode {
  const [isWhole, setWhole] = useState(text.length <= EXCERPT_CHARACTERS);
  const start = useMemo(() => {
    const folded = fold(text);
    const match = terms.map((term) => findTerm(text, folded, term)).find(Boolean);
    return Math.max((match?.[0] ?? 0) - EXCERPT_CHARACTERS / 2, 0);
  }, [text, terms]);
  const end = start + EXCERPT_CHARACTERS;
  return (
    <div className="px-3 py-2">
      <pre className="font-mono text-sm leading-4.5 whitespace-pre-wrap wrap-anywhere text-muted select-text">
        {isWhole
          ? text.trimEnd() || '(no output)'
          : `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`}
      </pre>
      {!isWhole && (
        <button type="button" data-label className={clsx(LINK, 'mt-1')} onClick={() => setWhole(true)}>
          Show all {text.length.toLocaleString()} characters
        </button>
      )}
    </div>
  );
}

function Fold({ passage, texts, terms, onToggle }: PassageProps): ReactNode {
  const { kind, summary, text, isError, isMatch } = passage;
  return (
    <>
      <button
        type="button"
        aria-expanded={!!texts}
        className="flex h-6.5 w-full items-center gap-1.5 rounded-sm text-left text-sm text-faint hover:text-ink"
        onClick={onToggle}
      >
        {texts ? <ChevronDown /> : <ChevronRight />}
        {!summary && (
          <span data-label className="text-muted">
            {kind === 'reasoning' ? 'Thinking' : 'Output'}
          </span>
        )}
        <span className={clsx('truncate', summary && 'font-mono')}>{summary ?? (!texts && text)}</span>
        {isError && (
          <span data-label className="shrink-0 text-failed">
            failed
          </span>
        )}
        {isMatch && !texts && (
          <span data-label className="shrink-0 text-blocked-ink">
            match
          </span>
        )}
      </button>
      {texts && (
        <div className="pb-2 pl-5">
          {kind === 'reasoning' ? (
            <Markdown text={texts[0] ?? ''} className="text-muted" />
          ) : (
            <div className="divide-y rounded-md border bg-chrome">
              {texts.map((whole, index) => (
                <ToolText key={index} text={whole} terms={terms} />
              ))}
            </div>
          )}
        </div>
      )}
    </>
  );
}

export function PassageView(props: PassageProps): ReactNode {
  const { passage, texts, onToggle } = props;
  if (isFolded(passage)) return <Fold {...props} />;
  const { kind, at, isCut } = passage;
  const text = texts?.[0] ?? passage.text;
  const more = isCut && (
    <button type="button" data-label className={clsx(LINK, 'mt-2')} onClick={onToggle}>
      {texts ? 'Show less' : 'Show the whole message'}
    </button>
  );
  if (kind === 'interrupted')
    return (
      <p data-label className="py-1.5 text-sm text-faint">
        You interrupted the agent.
      </p>
    );
  if (kind === 'user') {
    return (
      <div className="py-2.5">
        <div className="rounded-lg border bg-chrome px-3.5 py-2.5">
          <div
            data-label
            className="mb-0.5 flex items-baseline justify-between text-xs font-medium text-faint"
          >
            You {at && <When at={at} withTime />}
          </div>
          <p className="whitespace-pre-wrap wrap-anywhere select-text">{text}</p>
          {more}
        </div>
      </div>
    );
  }
  return (
    <div className="py-2">
      {kind === 'error' ? (
        <p className="flex gap-2 whitespace-pre-wrap wrap-anywhere text-failed select-text">
          <CircleAlert className="mt-[3px]" aria-label="Error" /> {text}
        </p>
      ) : (
        <Markdown text={text} />
      )}
      {more}
    </div>
  );
}
