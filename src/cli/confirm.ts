import { MusterError } from '../shared/errors.ts';
import { plainLines } from './output/text.ts';

/** Returns only if the user says yes. Without a terminal to ask on, it refuses. */
export async function confirm(situation: string, question: string, flag = '--yes'): Promise<void> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new MusterError('INVALID_OPERATION', `${situation}\nNothing was done. To go ahead, pass ${flag}.`);
  }
  const { createInterface } = process.getBuiltinModule('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  process.stderr.write(`${plainLines(situation)}\n${question} [y/N] `);
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new MusterError('INVALID_OPERATION', 'Nothing was done.');
}
