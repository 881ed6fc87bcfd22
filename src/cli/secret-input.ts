import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { MusterError } from '../shared/errors.ts';
import { readMessage } from './message-file.ts';

/** With nowhere to echo to, what is typed is not shown. */
async function ask(labels: string[]): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, next) => next() });
  const prompt = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  const lines = prompt[Symbol.asyncIterator]();
  const answers: string[] = [];
  try {
    for (const label of labels) {
      process.stderr.write(`${label}, not shown as you type: `);
      const { value, done } = await lines.next();
      process.stderr.write('\n');
      if (done) throw new MusterError('INVALID_OPERATION', 'Nothing was done.');
      answers.push(value);
    }
  } finally {
    prompt.close();
  }
  return answers.join('\n');
}

/** From a file, from a pipe, or by asking for each. An error does not name the file, which may be the secret itself. */
export async function readSecrets(labels: string[], file = '-'): Promise<string> {
  if (file === '-' && process.stdin.isTTY) return ask(labels);
  return readMessage(file).catch(() => {
    const source = file === '-' ? 'stdin has' : 'The file is missing, cannot be read or has';
    throw new MusterError('INVALID_INPUT', `${source} no token.`);
  });
}
