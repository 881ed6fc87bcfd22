/** A text of those that are there. */
export function paragraphs(...all: (string | false | undefined)[]): string {
  return all.filter(Boolean).join('\n\n');
}
