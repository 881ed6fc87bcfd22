import { findAll, type Term } from '../../../shared/search-text.ts';

const NAME = 'history-match';
const MAX_MATCHES = 2000;
/** Rows are measured as they come into view, which moves the one that is wanted. */
const SETTLING_FRAMES = 8;
const MARGIN = 24;

function matchesIn(element: Element, terms: Term[]): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node && terms.length > 0; node = walker.nextNode()) {
    if (node.parentElement?.closest('[data-label]')) continue;
    for (const [start, end] of findAll(node.textContent ?? '', terms)) {
      if (ranges.length === MAX_MATCHES) return ranges;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Marks the matches without changing the page's elements. Returns a function that takes the marks away. */
export function highlight(element: Element, terms: Term[]): () => void {
  CSS.highlights.set(NAME, new Highlight(...matchesIn(element, terms)));
  return () => void CSS.highlights.delete(NAME);
}

/** Scrolls until the current row's first match, or else its top, is in view. Returns a function that stops it. */
export function revealCurrent(scroller: HTMLElement, terms: Term[]): () => void {
  let frame = 0;
  let isPlacing = false;
  function step(left: number): void {
    const row = scroller.querySelector('[aria-current=true]');
    if (!row) return;
    const view = scroller.getBoundingClientRect();
    const box = row.getBoundingClientRect();
    const match = matchesIn(row, terms)[0]?.getBoundingClientRect();
    const top = match && match.top - box.top > view.height / 2 ? match.top : box.top;
    const bottom = Math.min(box.bottom, Math.max(match?.bottom ?? 0, top + 2 * MARGIN));
    isPlacing ||= top < view.top || bottom > view.bottom - MARGIN;
    if (isPlacing) scroller.scrollTop += top - view.top - view.height / 4;
    if (left > 0) frame = requestAnimationFrame(() => step(left - 1));
  }
  step(SETTLING_FRAMES);
  return () => cancelAnimationFrame(frame);
}
