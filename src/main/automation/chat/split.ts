const graphemes = new Intl.Segmenter();

/** Where to cut a text that is too long: after a paragraph, a line or a word if that fills half, and never in a character. */
function cutOf(text: string, limit: number): number {
  const head = text.slice(0, limit);
  for (const gap of ['\n\n', '\n', ' ']) {
    const at = head.lastIndexOf(gap);
    if (at >= limit / 2) return at + gap.length;
  }
  const start = graphemes.segment(text.slice(0, limit + 2)).containing(limit)?.index;
  return start || (head.isWellFormed() ? limit : limit - 1);
}

/** Parts of at most `limit` UTF-16 units, which together are the text. */
export function split(text: string, limit: number): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > limit) {
    const cut = cutOf(rest, limit);
    parts.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
  return [...parts, rest];
}
