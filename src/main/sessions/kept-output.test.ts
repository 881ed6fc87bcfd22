import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tail } from './kept-output.ts';

test('what is kept is the end of the text, within both limits', () => {
  const lines = fc.array(
    fc.string({ unit: 'grapheme' }).map((text) => `${text.replace(/[\n\uFFFD]/g, '')}.`),
    { minLength: 1 },
  );
  const property = fc.property(
    lines,
    fc.integer({ min: 1, max: 8 }),
    fc.integer({ min: 1, max: 200 }),
    (text, maxLines, maxBytes) => {
      const kept = tail(`${text.join('\n')}\n\n`, maxLines, maxBytes);
      expect(kept).not.toBe('');
      expect(text.join('\n').endsWith(kept)).toBe(true);
      expect(kept.split('\n').length).toBeLessThanOrEqual(maxLines);
      expect(Buffer.byteLength(kept)).toBeLessThanOrEqual(maxBytes);
    },
  );
  fc.assert(property, { seed: 1 });
});
