import { expect, test } from 'vitest';
import { DARK, LIGHT } from './schemes.ts';

function luminance(colour) {
  const [red, green, blue] = colour
    .match(/\w\w/g)
    .map((hex) => ((parseInt(hex, 16) / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

test.each([...Object.values(DARK), ...Object.values(LIGHT)])(
  '$label is complete, and its text has AA contrast',
  ({ theme }) => {
    expect(Object.values(theme)).toEqual(Array(21).fill(expect.stringMatching(/^#[\da-f]{6}$/)));
    const [darker, lighter] = [theme.foreground, theme.background].map(luminance).sort((a, b) => a - b);
    expect(lighter / darker).toBeGreaterThan(4.5);
  },
);
