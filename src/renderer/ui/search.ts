interface Searchable {
  name: string;
  keywords?: string;
}

/** The items that hold every word of the query: first those whose name begins with it, last those found by keyword. */
export function search<Item extends Searchable>(items: Item[], query: string): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const phrase = words.join(' ');
  const ranks: Item[][] = [[], [], [], []];
  for (const item of items) {
    const name = item.name.toLowerCase();
    const whole = `${name} ${item.keywords?.toLowerCase() ?? ''}`;
    const matches = [
      name === phrase,
      name.startsWith(phrase),
      words.every((word) => name.includes(word)),
      words.every((word) => whole.includes(word)),
    ];
    ranks[matches.indexOf(true)]?.push(item);
  }
  return ranks.flat();
}
