import { stripVTControlCharacters } from 'node:util';

const LINE_LENGTH = 240;

/** The start of an agent's text, fit for a list row or a notification. */
export function oneLine(text: string, length = LINE_LENGTH): string {
  const start = stripVTControlCharacters(text.trimStart().slice(0, length * 8));
  const characters = [...start.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}

/** Text without its spacing and box lines, for finding it on a screen that has wrapped and framed it. */
export function squash(text: string): string {
  return text.replace(/[\s\u2500-\u259f]+/g, '');
}

/** The first line of a message, squashed. */
export function openingOf(message: string): string {
  return squash(message.trim().split(/[\r\n]/, 1)[0] ?? '');
}

export function withoutBlanks(lines: string[]): string[] {
  return lines.filter((line) => line.trim() !== '');
}

/** Without the run of lines at the end that match. */
export function withoutLast(lines: string[], pattern: RegExp): string[] {
  return lines.slice(0, lines.findLastIndex((line) => !pattern.test(line)) + 1);
}
