import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS, parseMarkdown } from './markdown-tree.ts';

const elementsOf = (nodes) =>
  nodes.flatMap((node) => (typeof node === 'string' ? [] : [node, ...elementsOf(node.children)]));
const textOf = (nodes) =>
  nodes.map((node) => (typeof node === 'string' ? node : textOf(node.children))).join('');
const find = (text, tag) => elementsOf(parseMarkdown(text)).filter((node) => node.tag === tag);

test('tables, tasks, strike-through and bare addresses are read', () => {
  expect(find('| a | b |\n|---|--:|\n| 1 | 2 |', 'td')).toMatchObject([
    { children: ['1'] },
    { children: ['2'], align: 'right' },
  ]);
  expect(find('- [x] done\r\n- [ ] open\r\n- a [x] b', 'input')).toMatchObject([
    { checked: true },
    { checked: false },
  ]);
  expect(find('~~gone~~', 's')).toHaveLength(1);
  expect(find('3. three', 'ol')).toMatchObject([{ start: 3 }]);
  expect(find('See https://example.com/a and README.md', 'a')).toMatchObject([
    { href: 'https://example.com/a' },
  ]);
});

test('HTML stays text, an image is a link, and only web and mail addresses are links', () => {
  const html = '<img src=x onerror=alert(1)> <script>x</script>';
  expect(parseMarkdown(html)).toMatchObject([{ tag: 'p', children: [html] }]);
  expect(find('![plot](https://example.com/a.png)', 'a')).toMatchObject([{ children: ['Image: plot'] }]);
  expect(find('[a](javascript:x) [b](file:///etc/passwd) [c](src/a.ts) [d](//example.com)', 'a')).toEqual([]);
});

test.for([
  ['long', 'a'.repeat(LIMITS.characters + 1)],
  ['dense', '*a* '.repeat(LIMITS.nodes)],
  [
    'all wide and empty tables',
    `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'x\n'.repeat(250)}\n`.repeat(130),
  ],
  ['quoted too deep', `${'>'.repeat(50_000)} end`],
  ['listed too deep', `${'- '.repeat(5000)}end`],
  ['stressed too deep', `${'*a '.repeat(2000)}b${' c*'.repeat(2000)}`],
])('a text that is %s is left as it was written', ([, text]) => {
  expect(parseMarkdown(text)).toBeUndefined();
});

test('no text yields an element that loads anything, or loses its last words', () => {
  const pieces = [
    '> ',
    '- ',
    '*',
    '`',
    '[',
    '](',
    ')',
    '![',
    '<a>',
    '|',
    '\n',
    '# ',
    'http://a.b',
    'x:y',
    ' ',
  ];
  const safe =
    /^(p|span|a|em|strong|s|code|pre|br|hr|[uo]l|li|h\d|blockquote|t(able|head|body|r|h|d)|input)$/;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 18 }), (parts) => {
      const nodes = parseMarkdown(`${parts.join('')}\n\nthe end`);
      for (const { tag, href = 'http://' } of elementsOf(nodes)) {
        expect(tag).toMatch(safe);
        expect(href).toMatch(/^http:\/\//);
      }
      expect(textOf(nodes)).toMatch(/the end$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
