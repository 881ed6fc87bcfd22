import { join } from 'node:path';

const MAX_NAME_LENGTH = 200;

/** Where Claude Code, with this data folder, keeps the conversations that begin in `cwd`. */
export function projectFolder(folder: string, cwd: string): string {
  const name = cwd.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= MAX_NAME_LENGTH) return join(folder, 'projects', name);
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return join(folder, 'projects', `${name.slice(0, MAX_NAME_LENGTH)}-${Math.abs(hash).toString(36)}`);
}
