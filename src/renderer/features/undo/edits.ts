import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { groupLabel, parentGroup } from '../../../shared/group.ts';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { keepSessions } from '../layout/operations.ts';
import { changeLayout, useLayout } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { forEach, nameOf } from '../sessions/several.ts';
import { isLive } from '../sessions/states.ts';
import { groupKey, groupTrail, sessionKey } from '../sidebar/rows.ts';
import { clearSelection, setCursor } from '../sidebar/store.ts';
import { getSession } from '../workspace/store.ts';
import { undoably } from './store.ts';

const idsOf = (sessions: Session[]): string[] => sessions.map(({ id }) => id);

/** Notes the panes of sessions that are about to go. `close` closes them, and returns how to bring them back. */
function notePanes(): { close(ids: string[]): () => void } {
  const { tabs, activeTabId } = useLayout.getState();
  const shape = (): string => JSON.stringify(useLayout.getState().tabs.map(({ root }) => root));
  return {
    close(ids) {
      changeLayout((layout) => keepSessions(layout, (id) => !ids.includes(id)));
      const closed = shape();
      return () => {
        if (shape() !== closed) return;
        changeLayout((layout) =>
          keepSessions({ ...layout, tabs, activeTabId }, (id) => ids.includes(id) || !!getSession(id)),
        );
      };
    },
  };
}

function stoppedNote(sessions: Session[]): string | undefined {
  if (!sessions.some(isLive)) return undefined;
  return sessions.length === 1
    ? 'It stays stopped until you start it.'
    : 'They stay stopped until you start them.';
}

export function moveSessions(input: Input<'edit.moveSessions'>): void {
  const sessions = input.sessions.flatMap((id) => getSession(id) ?? []);
  const isReorder = sessions.every(({ group }) => group === input.group);
  // They may land out of sight, where the next key must not reach them.
  if (!isReorder) clearSelection();
  undoably(
    call('edit.moveSessions', input).then(({ undoId }) => ({
      message: `Moved ${nameOf(sessions)}${isReorder ? '' : ` to ${groupTrail(input.group)}`}.`,
      isQuiet: isReorder,
      undo: () => call('edit.undo', { undoId }),
    })),
  );
}

/** One that has started since the user was asked is left alone. */
export function removeSessions(sessions: Session[], mayStop = sessions.filter(isLive)): void {
  const panes = notePanes();
  const request = call('edit.removeSessions', { sessions: idsOf(sessions), mayStop: idsOf(mayStop) });
  undoably(
    request.then(({ undoId, removed, refusals }) => {
      if (refusals.length > 0) attempt(Promise.reject(new Error(refusals.join('\n'))));
      const gone = sessions.filter(({ id }) => removed.includes(id));
      const [first] = gone;
      if (!first) return undefined;
      const reopenPanes = panes.close(removed);
      return {
        message: `Removed ${nameOf(gone)}.`,
        async undo() {
          await call('edit.undo', { undoId });
          reopenPanes();
          setCursor(sessionKey(first.id));
          return stoppedNote(gone);
        },
      };
    }),
  );
}

export function archiveSessions(sessions: Session[]): void {
  const panes = notePanes();
  const archived: Session[] = [];
  const archiving = forEach(sessions, async ({ id }) =>
    archived.push(await call('session.archive', { session: id, archived: true })),
  );
  attempt(archiving);
  undoably(
    Promise.allSettled([archiving]).then(() => {
      if (archived.length === 0) return undefined;
      const reopenPanes = panes.close(idsOf(archived));
      return {
        message: `Archived ${nameOf(archived)}.`,
        async undo() {
          const changed = archived.find(({ id, archivedAt }) => getSession(id)?.archivedAt !== archivedAt);
          if (changed)
            throw new MusterError('CONFLICT', `Nothing was undone, as “${changed.title}” has changed since.`);
          await forEach(archived, ({ id }) => call('session.archive', { session: id, archived: false }));
          reopenPanes();
          return stoppedNote(sessions);
        },
      };
    }),
  );
}

export function moveGroup(input: Input<'edit.moveGroup'>): void {
  const { group, parent } = input;
  const isReorder = parent === parentGroup(group);
  const place = parent ? `into ${groupTrail(parent)}` : 'to the top level';
  undoably(
    call('edit.moveGroup', input).then(({ undoId, path }) => {
      setCursor(groupKey(path));
      return {
        message: `Moved the group “${groupLabel(group)}”${isReorder ? '' : ` ${place}`}.`,
        isQuiet: isReorder,
        undo: () => call('edit.undo', { undoId }).then(() => setCursor(groupKey(group))),
      };
    }),
  );
}

export function deleteGroup(input: Input<'edit.deleteGroup'>): void {
  undoably(
    call('edit.deleteGroup', input).then(({ undoId }) => ({
      message: `Deleted the group “${groupLabel(input.group)}”.`,
      undo: () => call('edit.undo', { undoId }),
    })),
  );
}
