import { hash } from 'node:crypto';

/** Seeded choices. Each actor has its own, so that its sequence does not depend on the others' pace. */
export class Dice {
  readonly #name: string;
  #throws = 0;

  constructor(seed: number, actor: string) {
    this.#name = `${seed} ${actor}`;
  }

  below(limit: number): number {
    return hash('sha256', `${this.#name} ${this.#throws++}`, 'buffer').readUInt32BE() % Math.ceil(limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(Math.max(items.length, 1))];
  }

  /** Deals every item in a random order, again and again. */
  *deal<Item>(items: readonly Item[]): Generator<Item, never> {
    for (;;) {
      for (const left = [...items]; left.length > 0;) yield left.splice(this.below(left.length), 1)[0]!;
    }
  }
}
