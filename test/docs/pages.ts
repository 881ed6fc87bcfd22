import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { parse as splitWords } from 'shell-quote';

export const ROOT: string = join(import.meta.dirname, '..', '..');

export interface Page {
  /** From the root of the checkout. */
  path: string;
  anchors: string[];
  /** Where its links and images lead, as written. */
  links: string[];
  blocks: { language: string; text: string }[];
  /** Its inline code. */
  spans: string[];
}

/** As GitHub makes it. */
const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function readPage(path: string): Page {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const tokens = new MarkdownIt({ html: true }).parse(text, {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  return {
    path,
    anchors: tokens
      .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
      .map(({ content }) => anchorOf(content)),
    links: [
      ...inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
      ...[...text.matchAll(/<img src="([^"]+)"/g)].map(([, source = '']) => source),
    ],
    blocks: tokens
      .filter(({ type }) => type === 'fence')
      .map(({ info, content }) => ({ language: info, text: content })),
    spans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
  };
}

export const PAGES: Page[] = [
  'README.md',
  'CHANGELOG.md',
  'resources/skill/SKILL.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
].map(readPage);

/** The arguments of each `muster` in some lines of shell, also after a pipe or `&&`. */
export function musterCalls(script: string): string[][] {
  return script
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((line) => {
      const commands: string[][] = [[]];
      for (const word of splitWords(line.replace(/^\$ /, ''), (name) => `$${name}`)) {
        if (typeof word === 'string') commands.at(-1)?.push(word);
        else if ('pattern' in word) commands.at(-1)?.push(word.pattern);
        else commands.push([]);
      }
      return commands.flatMap((words) => {
        const [program = '', ...args] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
        return /^(bin\/)?muster$/.test(program) ? [args] : [];
      });
    });
}
