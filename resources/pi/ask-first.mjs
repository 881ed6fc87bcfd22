// Has Pi ask before each tool call, except for what is allowed here.
import { resolve, sep } from 'node:path';

const READERS = new Set(['read', 'grep', 'find', 'ls']);
/** One `muster` command of plain words and quoted text, in which a shell expands and redirects nothing. */
const PLAIN_MUSTER = /^muster (?:[\w@%+=:,./~ -]|'[^']*'|"[^"$`\\]*")*$/;
/** Pi rewrites these before it opens them. */
const REWRITTEN_PATH = /^(@|~|file:)/;

export function isAllowed({ toolName, input }, cwd, { readable, writable, runsMuster }) {
  if (toolName === 'bash') return runsMuster && PLAIN_MUSTER.test(input.command.trim());
  const given = String(input.path ?? '.');
  if (REWRITTEN_PATH.test(given)) return false;
  const path = resolve(cwd, given);
  if (READERS.has(toolName)) return readable.some((folder) => (path + sep).startsWith(folder + sep));
  return (toolName === 'write' || toolName === 'edit') && writable.includes(path);
}

export function askFirst(pi, allowed) {
  pi.on('tool_call', async (call, { cwd, ui }) => {
    if (isAllowed(call, cwd, allowed)) return undefined;
    const { toolName, input } = call;
    const title = toolName === 'bash' ? 'Run this command?' : `Allow ${toolName}?`;
    const subject = input.command ?? input.path ?? JSON.stringify(input);
    return (await ui.confirm(title, subject)) ? undefined : { block: true, reason: 'The user denied it.' };
  });
}
