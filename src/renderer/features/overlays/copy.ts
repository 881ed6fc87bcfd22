import { desktop } from '../../bridge.ts';
import { announce } from './toast-store.ts';

/** Puts text on the clipboard, and says so in these words. */
export async function copyText(text: string, told: string): Promise<void> {
  await desktop('writeClipboard', { text });
  announce(told);
}
