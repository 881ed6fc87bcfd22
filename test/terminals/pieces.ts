import fc from 'fast-check';

/** The lengths of the reads in which a stream arrives. */
export const cutsOf = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

export function inPieces(bytes, cuts) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + cuts[pieces.length % cuts.length]));
  }
  return pieces;
}
