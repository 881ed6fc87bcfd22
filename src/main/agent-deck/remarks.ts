import type { DeckImport, Remark } from '../../shared/agent-deck.ts';
import { oneLine } from '../agents/text.ts';

type Subjects = Map<string, Set<string>>;

function add(remarks: Subjects, subject: string, text: string): void {
  remarks.set(text, (remarks.get(text) ?? new Set<string>()).add(oneLine(subject)));
}

const listOf = (remarks: Subjects): Remark[] =>
  [...remarks].map(([text, subjects]) => ({ text: oneLine(text, 1000), subjects: [...subjects] }));

/** What the user is told of an import, with each text once. */
export class Remarks {
  readonly #notes: Subjects = new Map();
  readonly #leftBehind: Subjects = new Map();

  /** It is carried over, with something to know. */
  note(subject: string, text: string): void {
    add(this.#notes, subject, text);
  }

  leave(subject: string, reason: string): void {
    add(this.#leftBehind, subject, reason);
  }

  lists(): Pick<DeckImport, 'notes' | 'leftBehind'> {
    return { notes: listOf(this.#notes), leftBehind: listOf(this.#leftBehind) };
  }
}
