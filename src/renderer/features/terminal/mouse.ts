import type { Terminal } from '@xterm/xterm';
import { isMac } from '../../bridge.ts';
import { copySelection } from './clipboard.ts';

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];

/** Shares the buttons between the window and a program that has taken the mouse. Call once the terminal is open. */
export function shareMouse(terminal: Terminal, frame: HTMLElement, copiesOnSelect: () => boolean): void {
  const copy = (): void => void (copiesOnSelect() && copySelection(terminal));
  frame.addEventListener(
    'mousedown',
    (event) => {
      // A drag may end outside the terminal.
      if (event.button === LEFT) window.addEventListener('mouseup', copy, { once: true });
      // The menu's button is never the program's.
      if (event.button !== RIGHT && !(isMac && event.ctrlKey)) return;
      event.stopPropagation();
      event.preventDefault();
    },
    { capture: true },
  );
  // On Linux the browser pastes the selection when the middle button comes up.
  frame.addEventListener('mouseup', (event) => {
    const isPrograms = terminal.modes.mouseTrackingMode !== 'none' && !event.shiftKey;
    if (event.button === MIDDLE && isPrograms) event.preventDefault();
  });
}
