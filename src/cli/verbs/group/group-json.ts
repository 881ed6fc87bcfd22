import { groupName, type Group } from '../../../shared/group.ts';

export function groupJson(group: Group): Record<string, unknown> {
  return {
    name: groupName(group.path),
    path: group.path,
    default_path: group.defaultPath,
    max_concurrent: group.maxConcurrent ?? 0,
  };
}
