import { createReadStream } from 'node:fs';
import { messageOf, MusterError } from '../shared/errors.ts';

const MAX_MESSAGE_BYTES = 1024 * 1024;

/** Reads a file, or stdin for `-`. A BOM, CRLF and the last newline make no difference. */
export async function readMessage(file: string, advice = ''): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let byteCount = 0;
    for await (const chunk of (file === '-'
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      byteCount += chunk.length;
      if (byteCount > MAX_MESSAGE_BYTES)
        throw new Error('it is over 1 MB; name the file in a short message instead');
      chunks.push(chunk);
    }
    const text = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
    if (!text.trim()) throw new Error('it is empty');
    return text.replaceAll('\r\n', '\n').trimEnd();
  } catch (error) {
    const source = file === '-' ? 'stdin' : file;
    throw new MusterError(
      'INVALID_INPUT',
      `Cannot take the message from ${source}: ${messageOf(error)}.${advice}`,
    );
  }
}
