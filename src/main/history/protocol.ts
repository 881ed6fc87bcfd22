import type { ErrorData } from '../../shared/errors.ts';
import type { IndexState } from '../../shared/history.ts';

export type Role = 'indexer' | 'reader';

/** Where one agent keeps conversations. */
export interface DataFolder {
  tool: string;
  folder: string;
}

export type Progress = NonNullable<IndexState['progress']>;

export interface Swept {
  hasWritten: boolean;
  problems: string[];
}

export interface Request {
  id: number;
  name: string;
  input: unknown;
}

export type Reply =
  | { id: number; result: unknown }
  | { id: number; error: ErrorData; isDamage: boolean }
  | { progress: Progress };
