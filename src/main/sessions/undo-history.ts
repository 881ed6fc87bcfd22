import { randomUUID } from 'node:crypto';
import { MusterError } from '../../shared/errors.ts';
import type { Tree } from '../registry/groups.ts';
import type { UndoStep } from '../registry/undo-steps.ts';
import { forgetSession, type Parts } from './drop-session.ts';
import { bringBackOutput, deleteSetAsideOutput } from './kept-output.ts';

const KEPT_MS = 60 * 60_000;
const MAX_EDITS = 50;

interface Edit {
  steps: UndoStep[];
  /** Sessions whose state and output are held until the edit can no longer be undone. */
  removed: string[];
  timer: NodeJS.Timeout;
}

/** The edits that can still be taken back. They are in memory only, so the end of the engine makes them final. */
export class UndoHistory {
  readonly #parts: Parts;
  readonly #edits = new Map<string, Edit>();

  constructor(parts: Parts) {
    this.#parts = parts;
    deleteSetAsideOutput(parts);
    parts.closing.addEventListener('abort', () => {
      for (const undoId of this.#edits.keys()) this.#makeFinal(undoId);
    });
  }

  add(steps: UndoStep[], removed: string[] = []): string {
    const undoId = randomUUID();
    const timer = setTimeout(() => this.#makeFinal(undoId), KEPT_MS).unref();
    this.#edits.set(undoId, { steps, removed, timer });
    const [oldest] = this.#edits.keys();
    if (oldest && this.#edits.size > MAX_EDITS) this.#makeFinal(oldest);
    return undoId;
  }

  undo(undoId: string): void {
    const { registry } = this.#parts;
    const edit = this.#edits.get(undoId);
    if (!edit) throw new MusterError('NOT_FOUND', 'That can no longer be undone. Undo reaches back an hour.');
    const { groups, sessions } = edit.steps.reduceRight<Tree>((tree, step) => step(tree), registry.data);
    for (const id of edit.removed) bringBackOutput(this.#parts, id);
    registry.change({ groups, sessions });
    clearTimeout(edit.timer);
    this.#edits.delete(undoId);
  }

  #makeFinal(undoId: string): void {
    const { registry, log } = this.#parts;
    const edit = this.#edits.get(undoId);
    this.#edits.delete(undoId);
    clearTimeout(edit?.timer);
    for (const id of edit?.removed ?? []) {
      if (registry.session(id)) continue;
      forgetSession(this.#parts, id).catch((err) => log.warn({ err }, 'could not forget a session'));
    }
  }
}
