// Strings here hold one byte in each character.

const CSI = '\x1b[';
const CLEAR = `${CSI}H${CSI}2J`;
/** Ends an unfinished sequence, and undoes the modes that a program may have set. A full reset would wipe the user's scrollback. */
const PLAIN_MODES = [
  `\x18\x0f\x1b(B\x1b)B\x1b>${CSI}0m${CSI}r${CSI}4l${CSI}?7h${CSI}?25h`,
  ...[1, 5, 6, 9, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2026, 2031].map(
    (mode) => `${CSI}?${mode}l`,
  ),
].join('');

/** Keeps the title and the screen, and always has pastes marked: the host knows whether the program wants that. */
export const ENTER = `${CSI}22;0t${CSI}?1049h${CSI}?2004h${CLEAR}`;
export const LEAVE = `${PLAIN_MODES}${CSI}<99u${CSI}>4m${CSI}0 q${CSI}?2004l${CSI}?1049l${CSI}23;0t`;

/** The host answers a program's queries, and a second answer would arrive as typing. `3J` erases the scrollback. */
const DROPPED =
  /\x1b\[(?:[>=]?\d*c|\??\d+n|\??\d+\$p|>\d*q|1[4689]t|3J)|\x1bP\$q[^\x1b]*\x1b\\|\x1b\](?:4|1[012]);[^\x07\x1b]*\?(?:\x07|\x1b\\)/g;
const MODE_CHANGE = /\x1b\[\?([\d;]+)([hl])|\x1bc/g;
const UNFINISHED = /\x1b(?:\[[0-?]{0,64}[ -/]?|[\]P][^\x07\x1b]{0,64}\x1b?)?$/;
const SCREEN_MODES = ['47', '1047', '1049'];

/** Fits a session's output into the alternate screen of the user's terminal. */
export class ScreenWriter {
  /** The program has left its own alternate screen, and only a new paint has what was under it. */
  needsPaint = false;
  #held = '';

  paint(snapshot: string): string {
    this.#held = '';
    this.needsPaint = false;
    return PLAIN_MODES + CLEAR + this.output(snapshot);
  }

  output(chunk: string): string {
    const text = this.#held + chunk;
    this.#held = UNFINISHED.exec(text)?.[0] ?? '';
    return text
      .slice(0, text.length - this.#held.length)
      .replace(DROPPED, '')
      .replace(MODE_CHANGE, (_sequence, list: string | undefined, action: string) => {
        if (!list) return PLAIN_MODES + CLEAR;
        const modes = list.split(';');
        const kept = modes.filter((mode) => mode !== '2004' && !SCREEN_MODES.includes(mode));
        const switchesScreen = modes.some((mode) => SCREEN_MODES.includes(mode));
        if (switchesScreen) this.needsPaint = action === 'l';
        return (
          (kept.length > 0 ? `${CSI}?${kept.join(';')}${action}` : '') + (switchesScreen ? `${CSI}2J` : '')
        );
      });
  }
}
