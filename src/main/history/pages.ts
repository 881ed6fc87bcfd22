import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { PastMessage } from '../../shared/history.ts';
import { DamagedIndex } from './database.ts';

// A conversation is stored as pages of whole messages. The index finds pages, and a search reads only those.

/** Larger pages make the index smaller and common words quicker, and each hit slower to check. */
export const PAGE_CHARACTERS = 24_000;
const KEYS_PER_CONVERSATION = 2 ** 20;

export interface Page {
  /** Even. It is the page's row in `said_words`, and one less than its row in `other_words`. */
  key: number;
  /** The position of its first message in the conversation. */
  first: number;
  messages: PastMessage[];
}

export interface PageRow {
  key: number;
  first: number;
  messages: Uint8Array;
}

/** The lowest and highest key that a conversation's pages can have. */
export const keysOf = (conversation: number): [number, number] => [
  conversation * KEYS_PER_CONVERSATION,
  (conversation + 1) * KEYS_PER_CONVERSATION - 1,
];

export const WORD_TABLES = ['said_words', 'other_words'] as const;

export const isSaid = ({ kind }: PastMessage): boolean => kind === 'user' || kind === 'assistant';

export function pack(messages: PastMessage[]): Uint8Array {
  const params = { [constants.ZSTD_c_compressionLevel]: 1, [constants.ZSTD_c_checksumFlag]: 1 };
  return zstdCompressSync(JSON.stringify(messages), { params });
}

export function unpack({ key, first, messages }: PageRow): Page {
  try {
    return { key, first, messages: JSON.parse(zstdDecompressSync(messages).toString()) as PastMessage[] };
  } catch (cause) {
    throw new DamagedIndex('A page cannot be read.', { cause });
  }
}
