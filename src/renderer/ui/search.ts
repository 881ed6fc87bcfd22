export interface Searchable {
  name: string;
  keywords?: string;
}

interface Prepared {
  name: string;
  /** Its name's words, each after a space. */
  starts: string;
  whole: string;
}

/** Longer words are not taken for abbreviations, which keeps that test quick. */
const MAX_ABBREVIATION = 12;

const prepared = new WeakMap<Searchable, Prepared>();

/** Without case and accents. */
const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

export const wordsOf = (query: string): string[] => fold(query).split(/\s+/).filter(Boolean);

function prepare(item: Searchable): Prepared {
  const known = prepared.get(item);
  if (known) return known;
  const name = wordsOf(item.name).join(' ');
  const parts = fold(item.name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).split(/[^\p{L}\p{N}]+/u);
  const made = { name, starts: ` ${parts.join(' ')}`, whole: `${name} ${fold(item.keywords ?? '')}` };
  prepared.set(item, made);
  return made;
}

export function holdsWords(item: Searchable, words: string[]): boolean {
  const { whole } = prepare(item);
  return words.every((word) => whole.includes(word));
}

/** Whether each letter begins a word or follows the letter before it, as `sr` and `splri` do in "Split right". */
function abbreviates(word: string, starts: string): boolean {
  let ends = [-1];
  for (const letter of word) {
    const [first = Infinity] = ends;
    const before = ends;
    ends = [];
    for (let at = starts.indexOf(letter, first + 1); at >= 0; at = starts.indexOf(letter, at + 1))
      if (starts[at - 1] === ' ' || before.includes(at - 1)) ends.push(at);
  }
  return ends.length > 0;
}

/** Whether the letters come in this order, with at most as many others between them, as after a missed key. */
function isScatteredIn(word: string, name: string): boolean {
  const first = name.indexOf(word.charAt(0));
  let at = first - 1;
  for (const letter of word) if ((at = name.indexOf(letter, at + 1)) < 0) return false;
  return at - first < word.length * 2;
}

/** From the best kind of match to the worst. */
const RANKS: ((text: Prepared, words: string[], phrase: string) => boolean)[] = [
  ({ name }, _words, phrase) => name === phrase,
  ({ name }, _words, phrase) => name.startsWith(phrase),
  ({ starts }, words) => words.every((word) => starts.includes(` ${word}`)),
  ({ name }, words) => words.every((word) => name.includes(word)),
  ({ whole }, words) => words.every((word) => whole.includes(word)),
  ({ whole, starts }, words) =>
    words.every(
      (word) => whole.includes(word) || (word.length <= MAX_ABBREVIATION && abbreviates(word, starts)),
    ),
];

/** The items that match the query, the best first. Equal matches keep their order, so list recent ones first. */
export function search<Item extends Searchable>(items: Item[], query: string): Item[] {
  const words = wordsOf(query);
  if (words.length === 0) return items;
  const phrase = words.join(' ');
  const ranked = RANKS.map((): Item[] => []);
  for (const item of items) {
    const text = prepare(item);
    ranked[RANKS.findIndex((matches) => matches(text, words, phrase))]?.push(item);
  }
  const found = ranked.flat();
  if (found.length > 0) return found;
  return items.filter((item) => words.every((word) => isScatteredIn(word, prepare(item).name)));
}
