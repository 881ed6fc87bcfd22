import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import 'virtual:terminal-symbols.css';
import { MAX_SIZE, MIN_SIZE, type PortSize, RESET } from '../../../shared/terminal-port.ts';
import type { TerminalSettings } from '../../../shared/terminal-settings.ts';
import { applyUnicodeWidths } from '../../../shared/unicode-widths.ts';
import { attempt } from '../overlays/toast-store.ts';
import { type Appearance, BUNDLED_FONTS, optionsFor } from './appearance.ts';
import { takeProgramCopies } from './clipboard.ts';
import { drawWithGpu, prepareGpu } from './gpu.ts';
import { type KeyUse, takeKeys } from './keys.ts';
import { shareMouse } from './mouse.ts';
import { ignoreQueries } from './queries.ts';
import './terminal.css';
import { textOf } from './transfer.ts';

/** The font and the renderer both decide the size of a cell, and a program should be resized only once. */
export const emulatorsReady: Promise<unknown> = Promise.allSettled([
  // A character of each font: xterm.js keeps what it first measures and draws.
  document.fonts.load(`1em ${BUNDLED_FONTS}`, 'W⏸⎿'),
  prepareGpu(),
]);

export interface EmulatorUse extends KeyUse {
  /** Whose folder the paths in the output are relative to. */
  sessionId?: string;
  /** The room for cells, or the look, may have changed. */
  onChange?(): void;
  onPaste?(text: string): void;
}

/** An xterm.js terminal with Muster's look, clipboard and links, which can move from pane to pane. */
export class Emulator {
  readonly terminal: Terminal;
  readonly element = document.createElement('div');
  #use: EmulatorUse = {};
  #settings: TerminalSettings;
  readonly #fit = new FitAddon();
  readonly #resizes = new ResizeObserver(() => this.#use.onChange?.());
  #stopGpu?: () => void;
  #isDisposed = false;
  /** The DOM renderer remembers a selection that is gone, and draws it again at a resize. */
  hadSelection = false;

  constructor(parent: HTMLElement, appearance: Appearance) {
    this.#settings = appearance.settings;
    const terminal = (this.terminal = new Terminal({
      ...optionsFor(appearance),
      allowProposedApi: true,
      cursorBlink: false,
      drawBoldTextInBrightColors: false,
      // Programs pick their colours without knowing the scheme.
      minimumContrastRatio: 4.5,
      rescaleOverlappingGlyphs: true,
      macOptionClickForcesSelection: true,
      // It would type arrow keys, which agents take for a walk through their history.
      altClickMovesCursor: false,
      linkHandler: { activate: () => {} },
      logLevel: 'off',
    }));
    this.element.className = 'terminal-frame';
    terminal.loadAddon(this.#fit);
    applyUnicodeWidths(terminal);
    ignoreQueries(terminal);
    parent.append(this.element);
    terminal.open(this.element);
    takeKeys(terminal, () => this.#use);
    shareMouse(terminal, this.element, () => this.#settings.copyOnSelect);
    takeProgramCopies(terminal, () => this.#settings.programsCopy && this.#hasKeyboard);
    terminal.onSelectionChange(() => (this.hadSelection ||= terminal.hasSelection()));
    terminal.onResize(() => terminal.clearSelection());
    this.element.addEventListener('paste', (event) => this.paste(event, event.clipboardData), {
      capture: true,
    });
    this.#resizes.observe(this.element);
    requestIdleCallback(() => attempt(this.#followLinks()), { timeout: 1000 });
  }

  use(use: EmulatorUse): void {
    this.#use = use;
  }

  /** Between two places in the page it keeps its focus, and its style sheets are not parsed again. */
  moveTo(parent: HTMLElement): void {
    if (this.element.isConnected) parent.moveBefore(this.element, null);
    else parent.append(this.element);
  }

  /** Only a terminal that can be seen holds a WebGL context. */
  setVisible(isVisible: boolean): void {
    if (isVisible && this.#settings.gpu) {
      this.#stopGpu ??= drawWithGpu(this.terminal, () => {
        // The next session that it shows tries WebGL again.
        this.#stopGpu = undefined;
        this.refit();
      });
    } else {
      this.#stopGpu?.();
      this.#stopGpu = undefined;
    }
  }

  wipe(): void {
    this.terminal.reset();
    // Some of the last program's output may still be queued.
    this.terminal.write(RESET);
  }

  restyle(appearance: Appearance): void {
    this.#settings = appearance.settings;
    this.terminal.options = optionsFor(appearance);
  }

  refit(): void {
    this.#use.onChange?.();
  }

  /** The cells that fit, or nothing while the pane has no usable size. */
  room(): PortSize | undefined {
    const size = this.#fit.proposeDimensions();
    if (!size || !(size.cols >= MIN_SIZE.cols && size.rows >= MIN_SIZE.rows)) return undefined;
    return { cols: Math.min(size.cols, MAX_SIZE.cols), rows: Math.min(size.rows, MAX_SIZE.rows) };
  }

  /** Takes a paste or a drop. Only the host knows whether the program wants it bracketed. */
  paste(event: Pick<Event, 'preventDefault' | 'stopPropagation'>, transfer: DataTransfer | null): void {
    event.preventDefault();
    event.stopPropagation();
    const { onPaste } = this.#use;
    if (onPaste && transfer) attempt(textOf(transfer).then(onPaste));
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#resizes.disconnect();
    this.element.remove();
    this.setVisible(false);
    this.terminal.dispose();
  }

  get #hasKeyboard(): boolean {
    return document.hasFocus() && document.activeElement === this.terminal.textarea;
  }

  async #followLinks(): Promise<void> {
    const { followLinks } = await import('./links.ts');
    if (!this.#isDisposed) followLinks(this.terminal, () => this.#use.sessionId);
  }
}
