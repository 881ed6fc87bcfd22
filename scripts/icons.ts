// Draws every PNG icon from build/icon.svg. Run: node scripts/run.mjs scripts/icons.ts
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Resvg } from '@resvg/resvg-js';

const root = join(import.meta.dirname, '..');
const appIcon = readFileSync(join(root, 'build', 'icon.svg'), 'utf8');
const figures = /<g id="figures".*?<\/g>/s.exec(appIcon)![0];

const LIGHT = '#f6f6f7';
const DARK = '#17181c';
const AMBER = '#f5a623';
const BADGES = { blocked: { fill: AMBER, ink: DARK }, finished: { fill: '#2f6feb', ink: '#fff' } };

/** Strokes in a box of 12 by 20. No font is involved, so every machine draws the same. */
const COUNTS = {
  1: 'M2.5 3.5 7 0v20',
  2: 'M.5 5a5.5 5 0 0 1 11 0c0 5-7 9-11 15h11.5',
  3: 'M1 2.5C4-2 11.5 0 11 5 10.7 8 8 9.5 5.5 9.5 9 9.5 11.5 11.5 11.5 14.7 11.5 21 3 21.5.5 17',
  4: 'M9 20V0L-.5 14.5H12.5',
  5: 'M10.5 0H2L1 9.5C5 6 11.5 8 11.5 14 11.5 21 3 21.5.5 17',
  6: 'M9.5.3C3.5-1 .5 5 .5 14a5.5 6 0 0 0 11 0 5.5 6 0 0 0-11 0',
  7: 'M0 0h12L4 20',
  8: 'M6 9.3a4.8 4.65 0 0 1 0-9.3 4.8 4.65 0 0 1 0 9.3 5.6 5.35 0 0 0 0 10.7A5.6 5.35 0 0 0 6 9.3',
  9: 'M2.5 19.7C8.5 21 11.5 15 11.5 6a5.5 6 0 0 0-11 0 5.5 6 0 0 0 11 0',
  many: 'M-2 10h16M6 2v16',
};

function draw(file: string, size: number, svg: string): void {
  const image = new Resvg(svg, { fitTo: { mode: 'width', value: size }, font: { loadSystemFonts: false } });
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), image.render().asPng());
}

const canvas = (content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">${content}</svg>`;

/** The figures, `size` wide and centred on a point of the canvas. */
function placed(x: number, y: number, size: number, body: string, head: string): string {
  const recoloured = figures.replaceAll(LIGHT, body).replace(AMBER, head);
  return `<g transform="translate(${x} ${y}) scale(${size / 520}) translate(-512 -511)">${recoloured}</g>`;
}

/** A dark tile with a light rim reads on any panel. */
const TILE = `<rect x="3" y="3" width="58" height="58" rx="15" fill="${DARK}" stroke="#9a9ca6" stroke-width="2"/>`;

function badge(count: string, { fill, ink }: { fill: string; ink: string }): string {
  return `<circle cx="43" cy="43" r="21" fill="${fill}"/>
    <path d="${count}" transform="translate(43 43) scale(1.15) translate(-6 -10)" fill="none" stroke="${ink}"
      stroke-width="4.2" stroke-linecap="round" stroke-linejoin="round"/>`;
}

draw('build/icon.png', 1024, appIcon);
draw('resources/icons/app.png', 128, appIcon.replace('0 0 1024 1024', '84 84 856 856'));
draw('resources/icons/tray.png', 64, canvas(TILE + placed(32, 32, 38, LIGHT, LIGHT)));
for (const [state, colours] of Object.entries(BADGES)) {
  for (const [name, count] of Object.entries(COUNTS)) {
    const small = `<g transform="scale(.82)">${TILE}${placed(29, 29, 36, LIGHT, LIGHT)}</g>`;
    draw(`resources/icons/tray-${state}-${name}.png`, 64, canvas(small + badge(count, colours)));
  }
}
for (const [suffix, size] of Object.entries({ '': 18, '@2x': 36 })) {
  draw(`resources/icons/menubarTemplate${suffix}.png`, size, canvas(placed(32, 32, 54, '#000', '#000')));
  draw(`resources/icons/menubar-blocked${suffix}.png`, size, canvas(placed(32, 32, 54, AMBER, AMBER)));
}
