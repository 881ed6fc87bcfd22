import { Undo2 } from 'lucide-react';
import { type Command, shortcut } from '../commands/command.ts';
import { announce, attempt, dismissToast } from '../overlays/toast-store.ts';

const MAX_EDITS = 30;

export interface Done {
  /** What was done, as a sentence. */
  message: string;
  /** No toast tells of it, as its outcome is in plain sight. */
  isQuiet?: boolean;
  /** Resolves to what the user should know afterwards, if anything. */
  undo(): Promise<string | void>;
}

/** Edits are listed as they are asked for, so that an undo that follows at once takes back the right one. */
let edits: Promise<Done | undefined>[] = [];
let undoing: Promise<unknown> = Promise.resolve();
let toast = '';

function tell(...told: Parameters<typeof announce>): void {
  dismissToast(toast);
  [toast] = told;
  announce(...told);
}

function undoLast(): void {
  const edit = edits.pop();
  const undone = undoing.then(async () => {
    const done = await edit;
    if (!done) return;
    dismissToast(toast);
    const note = await done.undo();
    tell(`Undone: ${done.message}${note ? ` ${note}` : ''}`);
  });
  attempt(undone);
  undoing = undone.catch(() => {});
}

/** Runs an edit, and offers to take it back. */
export function undoably(operation: Promise<Done | undefined>): void {
  const edit = operation.catch(() => undefined);
  edits = [...edits, edit].slice(-MAX_EDITS);
  // The toast of an earlier edit would now undo this one.
  dismissToast(toast);
  attempt(operation);
  void edit.then((done) => {
    if (!done) edits = edits.filter((other) => other !== edit);
    else if (!done.isQuiet && edits.at(-1) === edit)
      tell(done.message, { label: 'Undo', command: 'edit.undo', run: undoLast });
  });
}

export const undoCommands = [
  {
    id: 'edit.undo',
    label: 'Undo move, archive or removal',
    icon: Undo2,
    menu: 'File',
    keys: shortcut('Z', 'Alt+Z'),
    action: () => (edits.length > 0 ? undoLast : undefined),
  },
] as const satisfies Command[];
