/** The value of the last `--flag VALUE` or `--flag=VALUE` among the arguments. */
export function valueOfFlag(args: string[], flag: string): string | undefined {
  const index = args.findLastIndex((arg) => arg === flag || arg.startsWith(`${flag}=`));
  if (index < 0) return undefined;
  return args[index] === flag ? args[index + 1] : args[index]?.slice(flag.length + 1);
}

export function hasFlag(args: string[], ...flags: string[]): boolean {
  return args.some((arg) => flags.includes(arg.split('=', 1)[0] ?? ''));
}
