import MarkdownIt, { type Token } from 'markdown-it';

/** Beyond these a text is shown as it was written, which costs a single element. */
export const LIMITS = { characters: 200_000, nodes: 20_000, depth: 40 };

/** Only what Markdown itself makes: no tag or attribute comes from the text. */
export interface MarkdownElement {
  tag: string;
  children: MarkdownNode[];
  href?: string;
  start?: number;
  align?: 'left' | 'center' | 'right';
  /** On an `input`, which stands for a task's box. */
  checked?: boolean;
}

export type MarkdownNode = string | MarkdownElement;

const OPENABLE = /^(https?:\/\/|mailto:)/i;
const MAX_LINK_LENGTH = 8000;
const TASK = /^\[([ xX])\] /;

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true, maxNesting: LIMITS.depth + 2 });
// Without a scheme, file names such as README.md and main.rs would be links.
parser.linkify.set({ fuzzyLink: false });
// A few short rows under a wide heading make thousands of empty cells, so reading stops at the limit.
parser.block.ruler.before('table', 'limit', (state) => {
  if (state.tokens.length <= LIMITS.nodes) return false;
  state.line = state.lineMax;
  return true;
});

const element = (tag: string, ...children: MarkdownNode[]): MarkdownElement => ({ tag, children });

function link(target: unknown, ...children: MarkdownNode[]): MarkdownElement {
  const href = String(target);
  return OPENABLE.test(href) && href.length <= MAX_LINK_LENGTH
    ? { tag: 'a', href, children }
    : element('span', ...children);
}

function opened(token: Token): MarkdownElement {
  if (token.type === 'link_open') return link(token.attrGet('href'));
  const start = token.attrGet('start');
  return {
    // The paragraphs of a tight list take no room of their own.
    ...element(token.hidden ? 'span' : token.tag),
    start: start === null ? undefined : Number(start),
    align: /left|center|right/.exec(String(token.attrGet('style')))?.[0] as MarkdownElement['align'],
  };
}

function leaf(token: Token): MarkdownNode {
  switch (token.type) {
    case 'code_inline':
      return element('code', token.content);
    case 'fence':
    case 'code_block':
      return element('pre', token.content.replace(/\n$/, ''));
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return element(token.tag);
    case 'image':
      return link(token.attrGet('src'), `Image: ${token.content || token.attrGet('src')}`);
    default:
      return token.content;
  }
}

/** The elements of a text, or nothing if it is too long, too dense or nested too deep. */
export function parseMarkdown(text: string): MarkdownNode[] | undefined {
  if (text.length > LIMITS.characters) return undefined;
  const blocks = parser.parse(text, {});
  const tokens = blocks.flatMap((token) => (token.type === 'inline' ? token.children : token) ?? []);
  if (Math.max(blocks.length, tokens.length) > LIMITS.nodes) return undefined;

  const root = element('div');
  const path = [root];
  for (const token of tokens) {
    const parent = path.at(-1) ?? root;
    if (token.nesting < 0) {
      path.pop();
      continue;
    }
    const node = token.nesting > 0 ? opened(token) : leaf(token);
    const item = path.at(-2);
    const opensItem = item?.tag === 'li' && item.children.length === 1 && parent.children.length === 0;
    const task = opensItem && token.type === 'text' && TASK.exec(token.content);
    if (task) parent.children.push({ ...element('input'), checked: task[1] !== ' ' }, token.content.slice(4));
    else parent.children.push(node);
    if (typeof node !== 'string' && token.nesting > 0 && path.push(node) > LIMITS.depth) return undefined;
  }
  return root.children;
}
