/** A row is plain text, where Markdown's commonest marks are only noise. The stars of a glob stay. */
export function withoutMarks(line: string): string {
  return line.replace(/(?<!\/)\*\*(?!\/)|`+|(?<=^| )#{2,6} |^# /g, '');
}
