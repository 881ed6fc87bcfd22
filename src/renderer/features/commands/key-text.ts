import { isMac } from '../../bridge.ts';
import { formatAccelerator } from './keys.ts';

/** Keys as this system writes them. `Mod` is Cmd on macOS and Ctrl elsewhere. */
export const keyText = (keys: string): string =>
  formatAccelerator(keys.replaceAll('Mod+', isMac ? 'Cmd+' : 'Ctrl+'), isMac);
