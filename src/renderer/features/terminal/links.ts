import { WebLinksAddon } from '@xterm/addon-web-links';
import type { Terminal } from '@xterm/xterm';

const OPENABLE = /^(?:https?|mailto):/i;

/** Web addresses that are printed, and links that a program marks up (OSC 8). */
export function followLinks(terminal: Terminal, open: (url: string) => void): void {
  const activate = (event: MouseEvent, url: string): void => {
    if (event.button === 0 && !terminal.hasSelection() && OPENABLE.test(url)) open(url);
  };
  terminal.loadAddon(new WebLinksAddon(activate));
  terminal.options.linkHandler = {
    activate,
    allowNonHttpProtocols: true,
    // A marked-up link's text need not be its address.
    hover: (_event, url) => terminal.element?.setAttribute('title', url),
    leave: () => terminal.element?.removeAttribute('title'),
  };
}
