import type { Problem } from '../../shared/workspace.ts';
import { Listeners } from './listeners.ts';

/** What is wrong right now, at most one problem for each source. */
export class Problems {
  readonly changed = new Listeners();
  readonly #bySource = new Map<Problem['source'], Problem>();
  readonly #shared: Problems | undefined;

  /** A profile has the `shared` problems of its home too. */
  constructor(shared?: Problems) {
    this.#shared = shared;
    shared?.changed.add(() => this.changed.emit());
  }

  report(problem: Problem): void {
    if (this.#bySource.get(problem.source)?.message === problem.message) return;
    this.#bySource.set(problem.source, problem);
    this.changed.emit();
  }

  clear(source: Problem['source']): void {
    if (this.#bySource.delete(source)) this.changed.emit();
  }

  list(): Problem[] {
    return [...(this.#shared?.list() ?? []), ...this.#bySource.values()];
  }
}
