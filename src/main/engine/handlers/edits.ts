import { messageOf, MusterError } from '../../../shared/errors.ts';
import { findSession } from '../../registry/find-session.ts';
import { findGroup, moveSession, type Tree } from '../../registry/groups.ts';
import { isLive } from '../../registry/records.ts';
import {
  undoGroupDeletion,
  undoGroupMove,
  undoMove,
  undoRemoval,
  type UndoStep,
} from '../../registry/undo-steps.ts';
import { unlistSession } from '../../sessions/drop-session.ts';
import { setOutputAside } from '../../sessions/kept-output.ts';
import { UndoHistory } from '../../sessions/undo-history.ts';
import { groupHandlers } from './groups.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function editHandlers(parts: EngineParts): Handlers<Named<'edit'>> {
  const { registry, lifecycle } = parts;
  const history = new UndoHistory(parts);
  const groups = groupHandlers(parts);

  return {
    'edit.moveSessions': (input) => {
      const before = input.before === undefined ? undefined : findSession(registry, input.before).id;
      const steps: UndoStep[] = [];
      let tree: Tree = registry.data;
      for (const session of new Set(input.sessions.map((name) => findSession(registry, name)))) {
        const moved = moveSession(tree, session, input.group, before);
        steps.push(undoMove(session, tree, moved));
        tree = moved;
      }
      registry.change(tree);
      return { undoId: history.add(steps) };
    },

    'edit.removeSessions': async (input) => {
      const steps: UndoStep[] = [];
      const removed: string[] = [];
      const remove = async (name: string): Promise<void> =>
        lifecycle.exclusively(findSession(registry, name).id, async (session) => {
          const { id, title } = session;
          if (session.launch && !input.mayStop.includes(name))
            throw new MusterError('INVALID_OPERATION', `"${title}" is running. Stop it first.`);
          // Also one that is only queued, or an undo would start it.
          if (isLive(session)) await lifecycle.stop(session);
          steps.push(undoRemoval(registry.session(id) ?? session, registry.data));
          unlistSession(parts, id);
          removed.push(id);
        });
      const outcomes = await Promise.allSettled([...new Set(input.sessions)].map(remove));
      await registry.saved();
      for (const id of removed) setOutputAside(parts, id);
      const refusals = outcomes.flatMap((one) => (one.status === 'rejected' ? messageOf(one.reason) : []));
      return { undoId: history.add(steps, removed), removed, refusals };
    },

    'edit.moveGroup': async (input, request) => {
      const before = registry.data;
      const { path } = await groups['group.move'](input, request);
      const step = undoGroupMove(findGroup(before.groups, input.group).path, path, before, registry.data);
      return { undoId: history.add([step]), path };
    },

    'edit.deleteGroup': async (input, request) => {
      const before = registry.data;
      const { path, movedTo } = await groups['group.delete'](input, request);
      return { undoId: history.add([undoGroupDeletion(path, movedTo, before)]) };
    },

    'edit.undo': ({ undoId }) => history.undo(undoId),
  };
}
