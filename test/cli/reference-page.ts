import { format, resolveConfig } from 'prettier';
import { EXIT_CODES } from '../../src/cli/output/print.ts';
import { argumentTerms, flagTerms, outputFlags, type Term } from '../../src/cli/syntax.ts';
import { LEFT_OUT } from '../../src/cli/left-out.ts';
import { commandTable, FIRST_STEPS } from '../../src/cli/table.ts';
import type { Verb } from '../../src/cli/verb.ts';
import { STATUS_OF_STATE } from '../../src/shared/session.ts';

const code = (text: string): string => `\`${text}\``;
const shell = (lines: string[]): string => ['```sh', ...lines, '```'].join('\n');
const prose = (text: string): string =>
  text.replace(/"(muster [^"]+)"|(--[a-z-]+)/g, (_, command, flag) => code(command ?? flag));

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function termTable(terms: Term[]): string {
  const rows = terms.map(({ syntax, help }) => [code(syntax), prose(help)]);
  return rows.length > 0 ? table(['Argument or flag', 'Meaning'], rows) : '';
}

function section(words: string, verb: Verb): string {
  const positional = argumentTerms(verb);
  const aliases = verb.aliases ? `Also spelled ${verb.aliases.map(code).join(' or ')}.` : '';
  const quiet = verb.quiet ? `${code('-q')} prints only ${verb.quiet}.` : '';
  return [
    `### ${code([words, ...positional.map(({ syntax }) => syntax)].join(' '))}`,
    [`${verb.summary}.`, prose(verb.details ?? ''), aliases, quiet].join(' '),
    termTable([...positional, ...flagTerms(verb.flags)]),
    shell(verb.examples),
  ].join('\n\n');
}

const sections = commandTable.flatMap((entry) =>
  'verbs' in entry
    ? entry.verbs.map((verb) => section(`muster ${entry.name} ${verb.name}`, verb))
    : section(`muster ${entry.name}`, entry),
);

const page = `<!-- Generated from src/cli/table.ts. Rewrite it with: npm test -- test/cli/reference -u -->

# The muster command

\`bin/muster\` drives the same sessions as the window. It runs on Node 20.19 or later, after \`npm run build\`.

${shell(FIRST_STEPS)}

When no engine is running, a command starts one without a window. That engine runs on the checkout's Electron, else on
one in \`$XDG_CACHE_HOME/muster\`, else on Node 22.16 or later. It is restarted after a crash, exits after ten minutes
with nothing to do, and makes way for the app. A command whose engine dies under it carries on with the next one.

## Conventions

Flags go before or after arguments, and long flags take one dash or two. Put \`--\` before an argument that begins with a
dash. Warnings, such as a broken config.toml, go to stderr. Every command takes these flags:

${termTable(flagTerms(outputFlags()))}

${table(
  ['Variable', 'Effect'],
  [
    [code('MUSTER_HOME'), 'The data folder, by default `~/.muster`. Two homes never see each other'],
    [
      code('MUSTER_SESSION_ID'),
      'Set inside each session, where `session show` and `session output` need no name',
    ],
    [code('MUSTER_PROFILE'), 'The [profile](profiles.md), unless `-p NAME` comes before the verb'],
    [code('NO_COLOR'), 'Turns colours off. A pipe never gets any'],
  ],
)}

### Exit codes

${table(
  ['Code', 'Meaning'],
  Object.values(EXIT_CODES).map(({ code, meaning }) => [String(code), meaning]),
)}

With \`--json\`, a failure prints \`{"success": false, "error": "...", "code": "..."}\` on stdout.

### States in JSON

Verbs, flags and JSON keys follow agent-deck's. A session's \`status\` is agent-deck's word, and \`state\` is the finer one.

${table(
  [code('state'), code('status')],
  Object.entries(STATUS_OF_STATE).map((words) => words.map(code)),
)}

### Left out of agent-deck's

${table(
  ['Refused', 'In its place'],
  [...LEFT_OUT].map(([used, instead]) => [code(used), instead.replace(/"(.+?)"/g, '`$1`')]),
)}

## Commands

${sections.join('\n\n')}
`;

/** The text of docs/cli.md. */
export async function referencePage(filepath: string): Promise<string> {
  return format(page, { ...(await resolveConfig(filepath)), filepath });
}
