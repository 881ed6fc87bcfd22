import type { Entry } from '../../../shared/transcript.ts';

/** A record of a transcript, cut down to what was said. */
export interface SharedRecord {
  type: string;
}

export interface Selection {
  thinking: boolean;
  /** Pictures and documents, in which no secret can be found. */
  media: boolean;
}

/** How an agent's conversation travels in a share file. */
export interface Sharing<Kept extends SharedRecord = SharedRecord> {
  /**
   * The conversation within records that anyone may have written. Only known fields are kept, so nothing that
   * describes a machine leaves it, and nothing that sets a mode or a permission comes in.
   */
  select(records: Iterable<unknown>, selection: Selection): { records: Kept[]; mediaLeftOut: number };
  /** A copy in which `change` has had each value that holds text of the user, the agent or a tool. */
  rewrite(record: Kept, change: <Value>(value: Value) => Value): Kept;
  entriesOf(record: Kept): Entry[];
  modifiedFiles(records: Kept[]): string[];
  /** Whether the agent could resume a conversation under this id. */
  isId(id: string): boolean;
  /** The transcript by which the agent resumes the records: where it goes within `folder`, and its text. */
  transcriptFor(
    records: Kept[],
    place: { id: string; cwd: string; folder: string },
  ): { path: string; text: string };
}
