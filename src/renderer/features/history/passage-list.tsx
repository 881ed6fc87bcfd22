import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { Passage, PastConversation } from '../../../shared/history.ts';
import { termsOf } from '../../../shared/search-text.ts';
import { call } from '../../bridge.ts';
import { useKeptRow } from '../../ui/use-kept-row.ts';
import { attempt } from '../overlays/toast-store.ts';
import { KeyHints } from './footer.tsx';
import { highlight, revealCurrent } from './highlights.ts';
import { isFolded, PassageView } from './passage-view.tsx';

const HINTS = [
  ['j k', 'Messages'],
  ['[ ]', 'Prompts'],
  ['Enter', 'Unfold'],
  ['r', 'Resume'],
  ['f', 'Fork'],
];
const MATCH_HINT = ['n N', 'Matches'];

interface PassageListProps {
  conversation: PastConversation;
  passages: Passage[];
  /** The message to begin at; by default the last. */
  position?: number;
  query?: string;
}

function estimateHeight(passage: Passage): number {
  return isFolded(passage) ? 26 : 40 + 20 * Math.ceil(passage.text.length / 90);
}

export function PassageList({ conversation, passages, position, query = '' }: PassageListProps): ReactNode {
  const terms = useMemo(() => termsOf(query), [query]);
  const matches = useMemo(() => passages.flatMap(({ isMatch }, index) => (isMatch ? index : [])), [passages]);
  const [cursor, setCursor] = useState(() =>
    passages.findIndex(
      (one) => position !== undefined && [one.position, one.resultPosition].includes(position),
    ),
  );
  const at = passages[cursor] ? cursor : passages.length - 1;
  /** The whole texts of the rows that are unfolded, by position. */
  const [unfolded, setUnfolded] = useState<Record<number, string[] | undefined>>({});
  const [reveals, setReveals] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library
  const list = useVirtualizer({
    count: passages.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimateHeight(passages[index] as Passage),
    // The current row may hold the focus, and is what a jump scrolls to.
    rangeExtractor: useKeptRow(at),
    overscan: 4,
    paddingStart: 12,
    paddingEnd: 32,
  });

  async function unfold({ position: own, resultPosition }: Passage): Promise<void> {
    const positions = resultPosition === undefined ? [own] : [own, resultPosition];
    const texts = await call('history.messages', { conversation: conversation.source, positions });
    setUnfolded((all) => ({ ...all, [own]: texts }));
  }

  function toggle(passage: Passage): void {
    if (unfolded[passage.position]) setUnfolded((all) => ({ ...all, [passage.position]: undefined }));
    else attempt(unfold(passage));
  }

  function goTo(index: number | undefined, showsMatch = false): void {
    const passage = passages[index ?? -1];
    if (index === undefined || !passage) return;
    const reveal = (): void => setReveals((count) => count + 1);
    setCursor(index);
    reveal();
    scroller.current?.focus();
    if (showsMatch && passage.isMatch && (passage.isCut || isFolded(passage)))
      attempt(unfold(passage).then(reveal));
  }

  const begin = useEffectEvent(() => goTo(at, true));
  useEffect(() => begin(), []);
  useEffect(() => (scroller.current ? revealCurrent(scroller.current, terms) : undefined), [reveals, terms]);
  useEffect(() => (scroller.current ? highlight(scroller.current, terms) : undefined));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || (event.altKey && event.key === 'Enter')) return;
    const prompts = (): number[] => passages.flatMap(({ kind }, index) => (kind === 'user' ? index : []));
    const action = {
      j: () => goTo(at + 1),
      k: () => goTo(at - 1),
      n: () => goTo(matches.find((index) => index > at) ?? matches[0], true),
      N: () => goTo(matches.findLast((index) => index < at) ?? matches.at(-1), true),
      ']': () => goTo(prompts().find((index) => index > at)),
      '[': () => goTo(prompts().findLast((index) => index < at)),
      Home: () => goTo(0),
      End: () => goTo(passages.length - 1),
      Enter: event.target === scroller.current ? () => toggle(passages[at] as Passage) : undefined,
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const rank = matches.indexOf(at) + 1;
  return (
    <>
      <div
        ref={scroller}
        data-autofocus
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        className="group/list min-h-0 flex-1 overflow-y-auto px-4 outline-none [overflow-anchor:none]"
        onKeyDown={onKeyDown}
      >
        <div className="relative mx-auto max-w-195" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const passage = passages[index] as Passage;
            return (
              <article
                key={passage.position}
                ref={list.measureElement}
                data-index={index}
                aria-current={index === at}
                className={clsx(
                  'absolute inset-x-0 border-l-2 pl-3',
                  index === at
                    ? 'border-line-strong group-focus-within/list:border-accent'
                    : 'border-transparent',
                )}
                style={{ top: start }}
                onFocus={() => setCursor(index)}
                onMouseDown={() => setCursor(index)}
              >
                <PassageView
                  passage={passage}
                  texts={unfolded[passage.position]}
                  terms={terms}
                  onToggle={() => toggle(passage)}
                />
              </article>
            );
          })}
        </div>
      </div>
      <KeyHints hints={matches.length > 0 ? [MATCH_HINT, ...HINTS] : HINTS}>
        {matches.length > 0 && (rank ? `Match ${rank} of ${matches.length}` : `${matches.length} matching`)}
      </KeyHints>
    </>
  );
}
