import { MusterError } from '../../../shared/errors.ts';
import { groupName, type Group } from '../../../shared/group.ts';

export function groupJson(group: Group): Record<string, unknown> {
  return { name: groupName(group.path), path: group.path, default_path: group.defaultPath };
}

export function findGroup(groups: Group[], path: string): Group {
  const found = groups.find((group) => group.path === path);
  if (!found)
    throw new MusterError('NOT_FOUND', `There is no group "${path}". "muster group list" shows them.`);
  return found;
}
