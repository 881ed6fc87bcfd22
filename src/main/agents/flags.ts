/** The value of the last `--flag VALUE` or `--flag=VALUE` among the arguments. */
export function valueOfFlag(args: string[], flag: string): string | undefined {
  const index = args.findLastIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  if (index < 0) return undefined;
  return args[index] === flag ? args[index + 1] : args[index]?.slice(flag.length + 1);
}

export function hasFlag(args: string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.includes(arg.split('=', 1)[0] ?? ''));
}

/** Where these flags stand among the arguments, with the values of those that take one. */
export function positionsOfFlags(args: string[], valued: string[], switches: string[] = []): number[] {
  return args.flatMap((arg, index) => {
    const isValue = !arg.startsWith('-') && valued.includes(args[index - 1] ?? '');
    return isValue || hasFlag([arg], ...valued, ...switches) ? [index] : [];
  });
}

/**
 * Whether a command line runs a program whose path matches, directly or as a script of Node or the like.
 * `utilities` are the first arguments with which it is a server or a tool, and holds no conversation.
 */
export function runsProgram(argv: string[], path: RegExp, utilities?: RegExp): boolean {
  const isInterpreter = /(^|\/)(node(js)?|bun|electron)$/.test(argv[0] ?? '');
  const start = isInterpreter ? argv.findIndex((arg, index) => index > 0 && !arg.startsWith('-')) : 0;
  const first = argv[start + 1] ?? '';
  return path.test(argv[start] ?? '') && !/^(-[vh]|--version|--help)$/.test(first) && !utilities?.test(first);
}
