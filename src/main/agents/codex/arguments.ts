import { parseArgs } from 'node:util';

const SUBCOMMAND =
  /^(agents|exec|e|review|login|logout|mcp|plugin|(app|exec|mcp)-server|remote-control|completion|update|doctor|sandbox|debug|resume|queue|(un)?archive|delete|migrate-[\w-]+|fork|features|help)$/;

const value = { type: 'string' } as const;

/** The flags that take a value, which must not be mistaken for a subcommand or a prompt. */
const options = {
  config: { ...value, short: 'c' },
  image: { ...value, short: 'i' },
  model: { ...value, short: 'm' },
  profile: { ...value, short: 'p' },
  sandbox: { ...value, short: 's' },
  cd: { ...value, short: 'C' },
  'ask-for-approval': { ...value, short: 'a' },
  'add-dir': value,
  'local-provider': value,
  'remote-auth-token-env': value,
  remote: value,
  enable: value,
  disable: value,
  env: value,
};

export interface Argument {
  /** The long name of a flag, or `--`. Absent for a plain word. */
  flag?: string;
  value?: string;
  /** Where it stands among the arguments, with its value. */
  positions: number[];
}

export function readArguments(args: string[]): Argument[] {
  return parseArgs({ args, options, strict: false, tokens: true }).tokens.map((token) => {
    const positions = [token.index];
    if (token.kind === 'positional') return { value: token.value, positions };
    if (token.kind === 'option-terminator') return { flag: '--', positions };
    if (token.inlineValue === false) positions.push(token.index + 1);
    return { flag: token.name, value: token.value, positions };
  });
}

/** The arguments from Codex's own name on, where a runner such as `npx` or `node` comes first. */
export function afterProgram(all: Argument[]): Argument[] {
  return all.slice(
    all.findIndex(({ flag, value = '' }) => !flag && /(^|\/)codex(\.js|@\S+)?$/.test(value)) + 1,
  );
}

export function subcommandOf(args: Argument[]): string | undefined {
  const word = args.find(({ flag }) => !flag || flag === '--')?.value;
  return word && SUBCOMMAND.test(word) ? word : undefined;
}

/** False for the daemon, the sandbox helper and the other chores that run under Codex's name. */
export function runsConversation(argv: string[]): boolean {
  return /^(|resume|fork|exec|e|review)$/.test(subcommandOf(afterProgram(readArguments(argv))) ?? '');
}
