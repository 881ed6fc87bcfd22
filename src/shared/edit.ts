/** A change to one file, in the form in which an agent asks for it. */
export type ProposedEdit = { path: string } & (
  | { kind: 'replace'; replacements: { old: string; new: string; everywhere?: boolean }[] }
  | { kind: 'write'; content: string }
  /** Hunks without the file's header. Their `@@` lines need not have line numbers. */
  | { kind: 'patch'; hunks: string; movedTo?: string }
  | { kind: 'delete' }
);

export interface DiffLine {
  /** `@` begins a hunk. */
  sign: ' ' | '+' | '-' | '@';
  text: string;
  /** In the old file for a removed line, and otherwise in the new one. */
  number?: number;
}

/** What an edit would do to a file as it is now. */
export interface FileDiff {
  path: string;
  /** What the lines do not tell, such as "New file". */
  note?: string;
  lines: DiffLine[];
}
