import { join } from 'node:path';
import { installRoot } from '../../client/install.ts';

export function iconFile(name: string): string {
  return join(installRoot, 'resources', 'icons', `${name}.png`);
}
