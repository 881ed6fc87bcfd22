/** The value of the last `--flag VALUE` or `--flag=VALUE` among the arguments. */
export function valueOfFlag(args: string[], flag: string): string | undefined {
  const index = args.findLastIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  if (index < 0) return undefined;
  return args[index] === flag ? args[index + 1] : args[index]?.slice(flag.length + 1);
}

export function hasFlag(args: string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.includes(arg.split('=', 1)[0] ?? ''));
}

/** Whether a command line runs a program whose path matches, directly or as a script of Node or the like. */
export function runsProgram(argv: string[], path: RegExp): boolean {
  const [program = '', ...args] = argv;
  const isInterpreter = /(^|\/)(node(js)?|bun|electron)$/.test(program);
  return path.test(isInterpreter ? (args.find((arg) => !arg.startsWith('-')) ?? '') : program);
}
