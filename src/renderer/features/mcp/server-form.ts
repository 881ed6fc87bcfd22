import type { Input } from '../../../shared/contract.ts';
import type { CatalogueServer } from '../../../shared/mcp.ts';

/** A server as the form holds it. Lists and tables are one item a line. */
export interface ServerForm {
  name: string;
  transport: CatalogueServer['transport'];
  description: string;
  command: string;
  args: string;
  env: string;
  url: string;
  headers: string;
}

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim());

function writePairs(pairs: Record<string, string> = {}, separator: string): string {
  return Object.entries(pairs)
    .map((pair) => pair.join(separator))
    .join('\n');
}

function readPairs(text: string, separator: string, field: string): Record<string, string> {
  return Object.fromEntries(
    linesOf(text).map((line, index) => {
      const at = line.indexOf(separator);
      if (at < 1)
        throw new Error(`Line ${index + 1} of ${field} needs a name, then “${separator}”, then a value.`);
      const value = line.slice(at + 1).trim();
      return [
        line
          .slice(0, at)
          .replace(/^\s*export\s/, '')
          .trim(),
        /^(["'])(.*)\1$/.exec(value)?.[2] ?? value,
      ];
    }),
  );
}

export function formOf(server: CatalogueServer | undefined): ServerForm {
  return {
    name: server?.name ?? '',
    transport: server?.transport ?? 'stdio',
    description: server?.description ?? '',
    command: server?.command ?? '',
    args: server?.args.join('\n') ?? '',
    env: writePairs(server?.env, '='),
    url: server?.url ?? '',
    headers: writePairs(server?.headers, ': '),
  };
}

/** Throws the cause for a form that cannot be read. */
export function inputOf(form: ServerForm, edited: CatalogueServer | undefined): Input<'mcp.save'> {
  const { transport, description } = form;
  const common = { name: form.name.trim(), transport, description, replace: !!edited };
  if (transport !== 'stdio')
    return { ...common, url: form.url.trim(), headers: readPairs(form.headers, ':', 'Headers') };
  return {
    ...common,
    command: form.command.trim(),
    // An empty argument, or one of several lines, survives for as long as the field is not touched.
    args: edited && form.args === formOf(edited).args ? edited.args : linesOf(form.args),
    env: readPairs(form.env, '=', 'Variables'),
    cwd: edited?.cwd,
  };
}
