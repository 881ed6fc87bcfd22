import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { MAX_SIZE, MIN_SIZE, type PortSize, RESET } from '../../../shared/terminal-port.ts';
import { applyUnicodeWidths } from '../../../shared/unicode-widths.ts';
import { desktop, isMac } from '../../bridge.ts';
import { type Appearance, BUNDLED_FONTS, optionsFor } from './appearance.ts';
import { drawWithGpu, prepareGpu } from './gpu.ts';
import { followLinks } from './links.ts';
import { ignoreQueries } from './queries.ts';
import './terminal.css';

/** The font and the renderer both decide the size of a cell, and a program should be resized only once. */
export const emulatorsReady: Promise<unknown> = Promise.allSettled([
  // A character of each font: xterm.js keeps what it first measures and draws.
  document.fonts.load(`1em ${BUNDLED_FONTS}`, 'W⏸'),
  prepareGpu(),
]);

export interface EmulatorHandlers {
  /** The room for cells, or the look, may have changed. */
  onChange?(): void;
  onPaste?(text: string): void;
  onOpenLink?(url: string): void;
  /** What to send for Shift+Enter. */
  newlineKey?(): string | undefined;
  /** Tab and the like are left to the page. */
  readOnly?: boolean;
}

function clipboardKey(event: KeyboardEvent): string | undefined {
  const { metaKey, ctrlKey, shiftKey, altKey, keyCode } = event;
  const held = isMac ? metaKey && !ctrlKey && !shiftKey : ctrlKey && shiftKey && !metaKey;
  // Unlike `key`, this is a Latin letter in every keyboard layout.
  return held && !altKey ? String.fromCharCode(keyCode) : undefined;
}

/** An xterm.js terminal with Muster's look, clipboard and links, which can move in and out of the page. */
export class Emulator {
  readonly terminal: Terminal;
  #handlers: EmulatorHandlers = {};
  readonly #element = document.createElement('div');
  readonly #fit = new FitAddon();
  readonly #resizes = new ResizeObserver(() => this.#handlers.onChange?.());
  #stopGpu?: () => void;
  /** The DOM renderer remembers a selection that is gone, and draws it again at a resize. */
  hadSelection = false;

  constructor(appearance: Appearance) {
    this.terminal = new Terminal({
      ...optionsFor(appearance),
      allowProposedApi: true,
      cursorBlink: false,
      drawBoldTextInBrightColors: false,
      macOptionClickForcesSelection: true,
      logLevel: 'off',
    });
    this.#element.className = 'terminal-frame';
    this.terminal.loadAddon(this.#fit);
    applyUnicodeWidths(this.terminal);
    ignoreQueries(this.terminal);
    followLinks(this.terminal, (url) => this.#handlers.onOpenLink?.(url));
    this.terminal.onSelectionChange(() => (this.hadSelection ||= this.terminal.hasSelection()));
    this.terminal.onResize(() => this.terminal.clearSelection());
    this.terminal.attachCustomKeyEventHandler((event) => !this.#takeKey(event));
    this.#element.addEventListener('paste', (event) => this.#takePaste(event), { capture: true });
  }

  mount(parent: HTMLElement): void {
    parent.append(this.#element);
    if (!this.terminal.element) this.terminal.open(this.#element);
    this.#stopGpu = drawWithGpu(this.terminal, () => this.#handlers.onChange?.());
    this.#resizes.observe(this.#element);
  }

  handle(handlers: EmulatorHandlers): void {
    this.#handlers = handlers;
  }

  unmount(): void {
    this.#handlers = {};
    this.#resizes.disconnect();
    this.#stopGpu?.();
    this.#element.remove();
  }

  wipe(): void {
    this.terminal.reset();
    // Some of the last program's output may still be queued.
    this.terminal.write(RESET);
  }

  restyle(appearance: Appearance): void {
    this.terminal.options = optionsFor(appearance);
    this.#handlers.onChange?.();
  }

  /** The cells that fit, or nothing while the pane has no usable size. */
  room(): PortSize | undefined {
    const size = this.#fit.proposeDimensions();
    if (!size || !(size.cols >= MIN_SIZE.cols && size.rows >= MIN_SIZE.rows)) return undefined;
    return { cols: Math.min(size.cols, MAX_SIZE.cols), rows: Math.min(size.rows, MAX_SIZE.rows) };
  }

  #takeKey(event: KeyboardEvent): boolean {
    const action = this.#actionOf(event);
    if (!action) return this.#handlers.readOnly === true && !event.key.startsWith('Page');
    event.preventDefault();
    if (event.type === 'keydown') action();
    return true;
  }

  #actionOf(event: KeyboardEvent): (() => void) | undefined {
    const letter = clipboardKey(event);
    if (letter === 'C') return () => this.#copy();
    if (letter === 'V') return () => void this.#pasteClipboard();
    const newlineKey = this.#handlers.newlineKey?.();
    const shiftOnly = event.shiftKey && !event.ctrlKey && !event.altKey && !event.metaKey;
    if (newlineKey && event.key === 'Enter' && shiftOnly && !event.isComposing) {
      return () => this.terminal.input(newlineKey);
    }
    return undefined;
  }

  #copy(): void {
    const text = this.terminal.getSelection();
    if (text) void desktop('writeClipboard', { text });
  }

  async #pasteClipboard(): Promise<void> {
    const { onPaste } = this.#handlers;
    onPaste?.(await desktop('readClipboard', {}));
  }

  /** Only the host knows whether the program wants its pastes bracketed. */
  #takePaste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    this.#handlers.onPaste?.(event.clipboardData?.getData('text/plain') ?? '');
  }
}
