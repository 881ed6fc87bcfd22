import { open, stat } from 'node:fs/promises';
import type { Entry } from '../../../shared/transcript.ts';
import { parseJson } from '../../system/files.ts';
import type { Transcript } from './transcript.ts';

const NEWLINE = 0x0a;
const BATCH_BYTES = 1024 * 1024;
const TAIL_BYTES = 64 * 1024;
/** Records with images reach several MB. A longer line than this is passed over. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

const decoder = new TextDecoder();
const parseLine = (bytes: Uint8Array): unknown => parseJson(decoder.decode(bytes));

async function readBytes(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function recordsIn(bytes: Buffer): unknown[] {
  const records = [];
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    records.push(parseLine(bytes.subarray(start, end)));
    start = end + 1;
  }
  return records.filter((record) => record !== undefined);
}

/** A batch of records from a byte offset. A half-written last line is left for the next call. */
export async function readRecords(
  path: string,
  offset: number,
  limit = Infinity,
): Promise<{ records: unknown[]; offset: number }> {
  for (let length = BATCH_BYTES; length <= MAX_LINE_BYTES; length *= 2) {
    const bytes = await readBytes(path, offset, Math.min(length, Math.max(limit - offset, 0)));
    const isAtEnd = bytes.length < length;
    let whole = bytes.lastIndexOf(NEWLINE) + 1;
    if (isAtEnd && parseLine(bytes.subarray(whole)) !== undefined) whole = bytes.length;
    if (whole > 0 || isAtEnd) return { records: recordsIn(bytes.subarray(0, whole)), offset: offset + whole };
  }
  return { records: [], offset: offset + MAX_LINE_BYTES };
}

/** Whole lines from the end of the file, a block at a time, with the offset at which each block starts. */
async function* blocksFromEnd(path: string, limit: number): AsyncGenerator<{ bytes: Buffer; start: number }> {
  let end = Math.min((await stat(path)).size, limit);
  let length = TAIL_BYTES;
  while (end > 0) {
    const position = Math.max(end - length, 0);
    const bytes = await readBytes(path, position, end - position);
    const skipped = position === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
    if (skipped < bytes.length) {
      end = position + skipped;
      yield { bytes: bytes.subarray(skipped), start: end };
    } else if (length < MAX_LINE_BYTES && position > 0) {
      length *= 2;
    } else {
      end = position;
    }
  }
}

export async function* recordsFromEnd(path: string, limit = Infinity): AsyncGenerator<unknown> {
  for await (const { bytes } of blocksFromEnd(path, limit)) yield* recordsIn(bytes).reverse();
}

/** The offset after the last whole record. */
export async function endOfRecords(path: string, limit = Infinity): Promise<number> {
  for await (const { bytes, start } of blocksFromEnd(path, limit)) {
    return (await readRecords(path, start + bytes.lastIndexOf(NEWLINE) + 1, limit)).offset;
  }
  return 0;
}

/** A transcript with one JSON record a line, each of which can be understood alone. It ends at the byte `limit`. */
export function jsonLinesTranscript(
  path: string,
  entriesOf: (record: unknown) => Entry[],
  limit = Infinity,
): Transcript {
  return {
    path,
    async read(cursor = 0) {
      const { records, offset } = await readRecords(path, cursor, limit);
      return { entries: records.flatMap(entriesOf), cursor: offset };
    },
    end: () => endOfRecords(path, limit),
    async *newestFirst() {
      for await (const record of recordsFromEnd(path, limit)) yield* entriesOf(record).reverse();
    },
  };
}
