const NUMBERED_OPTION = /^[\s│┃]*[❯›●>→]?\s*(\d)\.\s+(.*?)[\s│┃]*$/;

/** The labels of the last numbered menu among these lines, and the line on which it starts. */
export function readNumberedMenu(lines: string[]): { options: string[]; start: number } | undefined {
  const start = lines.findLastIndex((line) => NUMBERED_OPTION.exec(line)?.[1] === '1');
  if (start < 0) return undefined;
  return { start, options: lines.slice(start).flatMap((line) => NUMBERED_OPTION.exec(line)?.[2] ?? []) };
}
