/** Why text was not UTF-8 on disk, and the first line that shows it. */
export function encodingFault(text: string): { cause: string; line: number } | undefined {
  const at = text.search(/[\0\ufffd]/);
  if (at < 0) return undefined;
  return {
    cause: 'the file is not UTF-8 text; save it as UTF-8',
    line: text.slice(0, at).split('\n').length,
  };
}

/** What the eye misses in a line that a parser has refused, most often after a copy from a web page or a chat. */
export function hiddenFault(line = ''): string | undefined {
  if (/\r(?!$)/.test(line)) return 'its lines end in CR alone; save it with LF or CRLF';
  if (/[\u00a0\u2007\u202f\u200b]/.test(line))
    return 'it holds a no-break or zero-width space; type a plain one';
  if (/(^|[=:{])\s*\[?[“”„‘’]/.test(line)) return 'it has curly quotes; type straight ones';
  return line.startsWith('```') ? 'it is a Markdown code fence; delete it' : undefined;
}

export function tomlFault(text: string, error: { message: string; line: number }): string {
  const [said = ''] = error.message.split('\n');
  return hiddenFault(text.split('\n')[error.line - 1]) ?? said.replace('Invalid TOML document: ', '');
}
