import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../../test/fuzz/arbitraries.ts';
import { cutsOf, inPieces } from '../../../../test/terminals/pieces.ts';
import { parseControl } from './control-parser.ts';

const escaped = (bytes) =>
  Buffer.from(
    [...bytes].flatMap((byte) =>
      byte < 0x20 || byte === 0x5c ? [...Buffer.from(`\\${byte.toString(8).padStart(3, '0')}`)] : [byte],
    ),
  );

const screenLine = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('%end 1 1 1', '%error 1700000000 8 1', '%begin 1700000000 7 1', '%output %1 text', '%exit'),
);
const event = fc.oneof(
  fc.record({ pane: fc.nat(999).map((id) => `%${id}`), bytes: fc.uint8Array(), extended: fc.boolean() }),
  fc.record({ lines: fc.array(screenLine), failed: fc.boolean(), requested: fc.boolean() }),
  fc.record({ name: fc.constantFrom('%pause', '%window-renamed'), rest: fc.string() }),
);

function encode(item) {
  if (item.name) return Buffer.from(`${item.name} ${item.rest}\n`);
  if (item.pane) {
    const header = item.extended ? `%extended-output ${item.pane} 12 : ` : `%output ${item.pane} `;
    return Buffer.concat([Buffer.from(header), escaped(item.bytes), Buffer.from('\n')]);
  }
  const guard = `1700000000 7 ${Number(item.requested)}`;
  return Buffer.from(
    [`%begin ${guard}`, ...item.lines, `${item.failed ? '%error' : '%end'} ${guard}\n`].join('\n'),
  );
}

test('replies, output and notices come out as they went in, however the stream is cut', () => {
  fc.assert(
    fc.property(fc.array(event), cutsOf, (events, cuts) => {
      const seen = [];
      const parse = parseControl({
        reply: (reply) => seen.push(reply),
        output: (pane, bytes) => seen.push({ pane, bytes: new Uint8Array(bytes) }),
        notice: (name, rest) => seen.push({ name, rest }),
      });
      inPieces(Buffer.concat(events.map(encode)), cuts).forEach(parse);
      expect(seen).toEqual(events.map((item) => ({ ...item, extended: undefined })));
    }),
    runs(100),
  );
});
