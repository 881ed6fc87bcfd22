const OPENER = /\x1b\](0|2|7501);/;
const LONGEST_OPENER = '\x1b]7501;'.length;
const MAX_SEQUENCE_BYTES = 16_384;

/**
 * Returns a function that takes output in any pieces and, without emulating, reports the payload of
 * each program status sequence (OSC 7501) and each window title (OSC 0 and 2).
 */
export function scanOutput(
  report: (kind: 'status' | 'title', payload: string) => void,
): (output: Buffer) => void {
  let carried = '';
  return (output) => {
    let text = carried + output.toString('latin1');
    for (let opener = OPENER.exec(text); opener; opener = OPENER.exec(text)) {
      const body = text.slice(opener.index + opener[0].length);
      const length = body.search(/[\x07\x1b]/);
      if (length === -1) {
        carried = body.length < MAX_SEQUENCE_BYTES ? opener[0] + body : '';
        return;
      }
      if (length < MAX_SEQUENCE_BYTES) {
        const payload = Buffer.from(body.slice(0, length), 'latin1').toString();
        report(opener[1] === '7501' ? 'status' : 'title', payload);
      }
      text = body.slice(length);
    }
    carried = text.slice(1 - LONGEST_OPENER);
  };
}
