/** A stretch of a text: where it starts, and where it has ended. */
export type Span = [start: number, end: number];

/** A text in pieces, of which every second one is a match. */
export function splitAt(text: string, spans: Span[]): string[] {
  const cuts = [0, ...spans.flat(), text.length];
  return cuts.slice(1).map((end, index) => text.slice(cuts[index], end));
}
