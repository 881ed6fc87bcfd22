/**
 * Returns a function that takes a stream's chunks and passes on each whole line, in time linear in its length.
 * That function returns how much of an unfinished line it holds.
 */
export function lineReader(onLine: (line: string) => void): (chunk: string) => number {
  let partial = '';
  return (chunk) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line);
    return partial.length;
  };
}
