import { AdvisedError, MusterError } from '../../../shared/errors.ts';
import { type Group, groupName, isWithinGroup, joinGroup, parentGroup } from '../../../shared/group.ts';
import {
  deleteGroup,
  findGroup,
  normalizeGroup,
  relocateGroup,
  renameGroup,
  withGroup,
} from '../../registry/groups.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function groupHandlers({ registry }: EngineParts): Handlers<Named<'group'>> {
  const find = (name: string): Group => findGroup(registry.data.groups, name);

  function update(groups: Group[], path: string, changes: Partial<Group>): Group {
    registry.change({
      groups: groups.map((group) => (group.path === path ? { ...group, ...changes } : group)),
    });
    return find(path);
  }

  return {
    'group.list': () => registry.data.groups,

    'group.get': ({ group }) => find(group),

    'group.create': ({ group, defaultPath, maxConcurrent }) => {
      const path = normalizeGroup(group);
      const groups = withGroup(registry.data.groups, path);
      if (groups === registry.data.groups) {
        throw new MusterError('ALREADY_EXISTS', `There is already a group "${path}". Choose another name.`);
      }
      return update(groups, path, {
        defaultPath: defaultPath && requireFolder(defaultPath),
        maxConcurrent: maxConcurrent || undefined,
      });
    },

    'group.rename': ({ group, name }) => {
      const { path } = find(group);
      registry.change(renameGroup(registry.data, path, name));
      return find(joinGroup(parentGroup(path), name));
    },

    'group.move': ({ group, parent, position }) => {
      const { path } = find(group);
      const to = joinGroup(parent === '' || parent === 'root' ? '' : find(parent).path, groupName(path));
      registry.change(relocateGroup(registry.data, path, to, position));
      return find(to);
    },

    'group.update': ({ group: name, collapsed, defaultPath, maxConcurrent }) => {
      const group = find(name);
      return update(registry.data.groups, group.path, {
        collapsed: collapsed ?? group.collapsed,
        maxConcurrent: (maxConcurrent ?? group.maxConcurrent) || undefined,
        defaultPath:
          defaultPath === null ? undefined : defaultPath ? requireFolder(defaultPath) : group.defaultPath,
      });
    },

    'group.delete': ({ group, force }) => {
      const { path } = find(group);
      const movedSessions = registry.data.sessions.filter((session) =>
        isWithinGroup(session.group, path),
      ).length;
      const { movedTo, ...tree } = deleteGroup(registry.data, path);
      if (movedSessions > 0 && !force) {
        const held = movedSessions === 1 ? 'a session' : `${movedSessions} sessions`;
        throw new AdvisedError('GROUP_NOT_EMPTY', `"${path}" holds ${held}.`, {
          command: `Empty it first, or pass --force to move all to "${movedTo}".`,
          window: 'Empty it first.',
        });
      }
      registry.change(tree);
      return { path, movedSessions, movedTo };
    },
  };
}
