import { join } from 'node:path';
import { z } from 'zod';
import type { HomePaths } from '../../client/home.ts';
import { MusterError } from '../../shared/errors.ts';
import { parseJson, readTextFile } from '../system/files.ts';
import { replaceFile } from '../system/replace-file.ts';

const ledgerSchema = z.array(z.array(z.string()));

type Item = [
  kind: 'setting' | 'profile' | 'default profile' | 'group' | 'session' | 'goal' | 'watcher' | 'route',
  ...name: string[],
];

export const ledgerPath = ({ root }: HomePaths): string => join(root, 'agent-deck-import.json');

/** All that imports have dealt with. From then on it is the user's: changed or removed, it stays that way. */
export class Ledger {
  readonly #path: string;
  readonly #earlier: Set<string>;
  readonly #claimed = new Set<string>();

  constructor(paths: HomePaths) {
    this.#path = ledgerPath(paths);
    const items = ledgerSchema.safeParse(parseJson(readTextFile(this.#path) ?? '[]')).data;
    if (!items) {
      throw new MusterError(
        'STORAGE_FAILED',
        `${this.#path} is damaged. Delete it to import again, which also brings back what you removed since.`,
      );
    }
    this.#earlier = new Set(items.map((item) => JSON.stringify(item)));
  }

  has(...item: Item): boolean {
    return this.#earlier.has(JSON.stringify(item));
  }

  /** True if no earlier import has dealt with it. */
  claim(...item: Item): boolean {
    this.#claimed.add(JSON.stringify(item));
    return !this.has(...item);
  }

  async save(): Promise<void> {
    const items = [...new Set([...this.#earlier, ...this.#claimed])];
    replaceFile(this.#path, `[\n${items.join(',\n')}\n]\n`, { mode: 0o600 });
  }
}
