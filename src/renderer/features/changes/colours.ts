import { diffWordsWithSpace } from 'diff';
import { create } from 'zustand';
import type { ColourRequest, Token } from './colour-worker.ts';

/** Only the blocks in view are coloured, so that a file's length costs nothing. */
const BLOCK_LINES = 120;
const CONTEXT_LINES = 240;
const MAX_REMEMBERED_LINES = 5000;
const MAX_COMPARED_LENGTH = 400;
export const MAX_LINE_LENGTH = 2000;

/** Rises when more lines have their colours. */
export const useColours = create(() => 0);

const blocksOf = new WeakMap<string[], Map<number, Token[][]>>();
/** By a line's text. They stand in while a file that has changed is coloured again, so that it does not flash. */
const remembered = new Map<string, Token[]>();
let worker: Worker | undefined;
let isBusy = false;

const shownPart = (line: string): string => line.slice(0, MAX_LINE_LENGTH).replace(/\r$/, '');

function requestBlock(path: string, lines: string[], start: number, blocks: Map<number, Token[][]>): void {
  const join = (from: number, to: number): string =>
    lines.slice(Math.max(from, 0), to).map(shownPart).join('\n');
  isBusy = true;
  worker ??= new Worker(new URL('./colour-worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<Token[][]>) => {
    blocks.set(start, data);
    if (remembered.size > MAX_REMEMBERED_LINES) remembered.clear();
    for (const [index, tokens] of data.entries()) remembered.set(lines[start + index] ?? '', tokens);
    isBusy = false;
    // What is in view by now asks for the next block.
    useColours.setState((version) => version + 1, true);
  };
  const request: ColourRequest = {
    path,
    context: join(start - CONTEXT_LINES, start),
    code: join(start, start + BLOCK_LINES),
  };
  worker.postMessage(request);
}

/** A line's tokens, without colours until the worker has answered. */
export function tokensOf(path: string, lines: string[], index: number): Token[] {
  const blocks = blocksOf.get(lines) ?? new Map<number, Token[][]>();
  blocksOf.set(lines, blocks);
  const start = index - (index % BLOCK_LINES);
  const block = blocks.get(start);
  if (!block && !isBusy) requestBlock(path, lines, start, blocks);
  const line = lines[index] ?? '';
  return (block ? block[index - start] : remembered.get(line)) ?? [{ text: shownPart(line) }];
}

/** Cuts tokens where the line differs from its partner, unless the two have little in common. */
export function markWords(tokens: Token[], partner: string | undefined): (Token & { isChanged?: boolean })[] {
  const line = tokens.map(({ text }) => text).join('');
  if (partner === undefined || Math.max(line.length, partner.length) > MAX_COMPARED_LENGTH) return tokens;
  const parts = diffWordsWithSpace(shownPart(partner), line).filter(({ removed }) => !removed);
  const shared = parts.reduce((sum, { added, value }) => sum + (added ? 0 : value.trim().length), 0);
  if (shared < line.trim().length / 2) return tokens;

  const flags = parts.flatMap(({ added, value }) => Array<boolean>(value.length).fill(added));
  let offset = 0;
  return tokens.flatMap(({ text, colour }) => {
    const pieces: (Token & { isChanged?: boolean })[] = [];
    for (const unit of text.split('')) {
      const [last, isChanged] = [pieces.at(-1), flags[offset++]];
      if (last && last.isChanged === isChanged) last.text += unit;
      else pieces.push({ text: unit, colour, isChanged });
    }
    return pieces;
  });
}
