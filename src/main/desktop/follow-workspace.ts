import { applyPatch, type Workspace, type WorkspacePatch } from '../../shared/workspace.ts';
import type { Engine } from '../engine/engine-api.ts';

export interface LiveWorkspace {
  readonly current: Workspace;
  /** Calls the observer now, and after each change. */
  observe(observer: (workspace: Workspace, patch: WorkspacePatch) => void): void;
}

export async function followWorkspace(engine: Engine): Promise<LiveWorkspace> {
  const observers: Parameters<LiveWorkspace['observe']>[0][] = [];
  const early: WorkspacePatch[] = [];
  let apply = (patch: WorkspacePatch): void => void early.push(patch);
  engine.subscribe((push) => push.type === 'patch' && apply(push.patch));

  let current = await engine.call('workspace.get', {});
  apply = (patch) => {
    current = applyPatch(current, patch);
    for (const observer of observers) observer(current, patch);
  };
  early.forEach(apply);

  return {
    get current() {
      return current;
    },
    observe(observer) {
      observers.push(observer);
      observer(current, {});
    },
  };
}
