import { isMac } from '../../bridge.ts';
import { formatAccelerator } from './keys.ts';

/** Keys, with spaces between them, as this system writes them. `Mod` is Cmd on macOS and Ctrl elsewhere. */
export const keyText = (keys: string): string =>
  keys.replace(/\S+/g, (chord) => formatAccelerator(chord.replace('Mod+', isMac ? 'Cmd+' : 'Ctrl+'), isMac));
