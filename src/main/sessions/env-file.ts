import { parseEnv } from 'node:util';
import { MusterError } from '../../shared/errors.ts';
import type { Environment } from '../system/environment.ts';
import { readTextFile } from '../system/files.ts';
import { encodingFault, hiddenFault } from '../system/text-faults.ts';

/** A blank line, a comment or an assignment, which a shell and `parseEnv` read alike. */
const STATEMENT =
  /[ \t]*(?:(?:export +)?[A-Za-z_][\w.-]*[ \t]*=[ \t]*(?:'[^']*'|"[^"]*"|(?![ \t"'`])[^\n#]*?))??(?:(?:[ \t]+|(?<=^|\n))#.*|[ \t]*)(?:\n|$)/y;
const EXPANSION = /^\s*(?:export\s+)?(\w+)\s*=\s*(?!['\s]).*?(\$\{\w|\$\(|["=:/]?\$[A-Z_]{2,}\b)/m;

/** `parseEnv` would pass over such a line, or cut its value short, without a word. */
function firstUnclearLine(text: string): { cause: string; line: number } | undefined {
  let at = (STATEMENT.lastIndex = 0);
  while (at < text.length && STATEMENT.test(text)) at = STATEMENT.lastIndex;
  if (at === text.length) return undefined;
  const [written = ''] = text.slice(at).split('\n', 1);
  const cause = /^\s*(export +)?[\w.-]+[ \t]*=/.test(written)
    ? 'its value has a "#", or a quote that is open or escaped; put the whole value in single quotes'
    : 'it is not NAME=value, and nothing in an env file is run';
  return { cause: hiddenFault(written) ?? cause, line: text.slice(0, at).split('\n').length };
}

export function readEnvFile(path: string): Environment {
  const refuse = (cause: string): MusterError =>
    new MusterError('INVALID_INPUT', `The env file ${path}${cause}.`);
  const text = readTextFile(path)?.replace(/\r\n?/g, '\n');
  if (text === undefined) throw refuse(' does not exist. Create it, or drop the env_file setting');
  const expanded = EXPANSION.exec(text.replace(/\s#.*/g, ''))?.[1];
  if (expanded) {
    throw refuse(
      ` sets ${expanded} with "$", which is not expanded there. Write the value out, or put it in single quotes`,
    );
  }
  const fault = encodingFault(text) ?? firstUnclearLine(text);
  if (fault) throw refuse(`, line ${fault.line}: ${fault.cause}`);
  return parseEnv(text) as Environment;
}
