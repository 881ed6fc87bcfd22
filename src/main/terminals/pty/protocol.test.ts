import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../../test/fuzz/arbitraries.ts';
import { cutsOf, inPieces } from '../../../../test/terminals/pieces.ts';
import { parseFrames, sendFrame } from './protocol.ts';

test('frames arrive whole, however the stream is cut', () => {
  const frame = fc.tuple(fc.record({ text: fc.string({ unit: 'binary' }) }), fc.uint8Array());
  fc.assert(
    fc.property(fc.array(frame), cutsOf, (frames, cuts) => {
      const written = [];
      for (const [message, body] of frames)
        sendFrame({ writable: true, write: (bytes) => written.push(bytes) }, message, body);
      const seen = [];
      inPieces(Buffer.concat(written), cuts).forEach(
        parseFrames((message, body) => seen.push([message, new Uint8Array(body)]), expect.unreachable),
      );
      expect(seen).toEqual(frames);
    }),
    runs(100),
  );
});
