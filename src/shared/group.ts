export const DEFAULT_GROUP = 'my-sessions';

/** Groups nest by path, as in `backend/api`. Lists of groups are in display order, parents first. */
export interface Group {
  path: string;
  collapsed: boolean;
  /** The folder that a new session in this group starts in. */
  defaultPath?: string;
  /** How many of its agents, and those of the groups below, may work at once before new ones queue. */
  maxConcurrent?: number;
  /** Its sessions, and those of the groups below, call for no attention. */
  isMuted?: boolean;
}

export function groupName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function groupLabel(path: string): string {
  // A remote host's own group is `HOST:`.
  return path === DEFAULT_GROUP ? 'My Sessions' : groupName(path.replace(/^([\w.-]+):$/, '$1'));
}

/** The path of the group above, or '' at the top. */
export function parentGroup(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

export function joinGroup(parent: string, name: string): string {
  return parent ? `${parent}/${name}` : name;
}

/** Whether `path` is `ancestor` or lies below it. */
export function isWithinGroup(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}/`);
}

/** A project is a top-level group. */
export function projectOf(path: string): string {
  return path.split('/', 1)[0] ?? path;
}
