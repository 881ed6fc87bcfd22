/** Text from an agent as one line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  const line = text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim();
  // Two code units are enough for any character, so the rest of a long text need not be split.
  const characters = Array.from(line.slice(0, 2 * (limit + 1)));
  return characters.length > limit
    ? `${characters
        .slice(0, limit - 1)
        .join('')
        .trimEnd()}…`
    : line;
}

/** Linux's notification daemons read a body as markup. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** In a menu, a lone `&` marks the next letter as a shortcut and vanishes. */
export function escapeMenuLabel(text: string): string {
  return text.replaceAll('&', '&&');
}

export function needYou(count: number, noun = 'session'): string {
  return count === 1 ? `1 ${noun} needs you` : `${count} ${noun}s need you`;
}
