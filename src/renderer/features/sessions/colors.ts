const ANSI =
  '000000 cd3131 0dbc79 c9b300 2472c8 bc3fbc 11a8cd c0c0c0 666666 f14c4c 23d18b e5d510 3b8eea d670d6 29b8db e5e5e5';

/** A session's colour for CSS. A number is one of a terminal's 256: 16 named, a 6×6×6 cube, and greys. */
export function cssColor(color: string): string {
  const number = Number(color);
  if (Number.isNaN(number)) return color;
  if (number < 16) return `#${ANSI.split(' ')[number]}`;
  const level = (step: number): number => (step ? 55 + step * 40 : 0);
  const channels = [36, 6, 1].map((place) =>
    number < 232 ? level(Math.floor((number - 16) / place) % 6) : 8 + (number - 232) * 10,
  );
  return `rgb(${channels.join(' ')})`;
}
