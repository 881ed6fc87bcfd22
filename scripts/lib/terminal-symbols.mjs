import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import subsetFont from 'subset-font';

const MODULE = 'virtual:terminal-symbols.css';

const SYMBOLS = {
  // Agents print these in one cell, and many systems have them only as two-cell colour emoji.
  'noto-sans-symbols-2': '⏭⏮⏯⏱⏲⏴⏵⏶⏷⏸⏹⏺⬝',
  // Claude Code puts ⎿ before each tool's result, and a plain Linux has no font with it.
  'noto-sans-symbols': '⎾⎿⏀⏁⏂⏃⏄⏅⏆⏇⏈⏉⏊⏋⏌⏍',
};

async function fontFace([font, symbols]) {
  const file = fileURLToPath(
    import.meta.resolve(`@fontsource/${font}/files/${font}-symbols-400-normal.woff2`),
  );
  const subset = await subsetFont(readFileSync(file), symbols, { targetFormat: 'woff2' });
  return `@font-face {
    font-family: 'Terminal Symbols';
    src: url(data:font/woff2;base64,${subset.toString('base64')});
    unicode-range: ${[...symbols].map((symbol) => `U+${symbol.codePointAt(0).toString(16)}`).join()};
  }`;
}

/** A Vite plugin that cuts these symbols out of their fonts, which are too large to decode at each launch. */
export function terminalSymbols() {
  return {
    name: 'terminal-symbols',
    resolveId: (id) => (id === MODULE ? id : undefined),
    load: async (id) =>
      id === MODULE ? (await Promise.all(Object.entries(SYMBOLS).map(fontFace))).join('\n') : undefined,
  };
}
