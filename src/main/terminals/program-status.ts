const OPENER = '\x1b]7501;';
const MAX_SEQUENCE_BYTES = 16_384;

/** Returns a function that takes output in any pieces and reports each OSC 7501 payload, without emulating. */
export function scanProgramStatus(report: (payload: string) => void): (output: Buffer) => void {
  let carried = '';
  return (output) => {
    let text = carried + output.toString('latin1');
    for (let start = text.indexOf(OPENER); start !== -1; start = text.indexOf(OPENER)) {
      const body = text.slice(start + OPENER.length);
      const length = body.search(/[\x07\x1b]/);
      if (length === -1) {
        carried = body.length < MAX_SEQUENCE_BYTES ? OPENER + body : '';
        return;
      }
      report(Buffer.from(body.slice(0, length), 'latin1').toString());
      text = body.slice(length);
    }
    carried = text.slice(1 - OPENER.length);
  };
}
