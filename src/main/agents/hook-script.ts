import { quote } from 'shell-quote';

export const SPOOL_VARIABLE = 'MUSTER_SPOOL';
export const TERMINAL_VARIABLE = 'MUSTER_TERMINAL_ID';

/**
 * Drops its standard input into the spool as `TERMINAL.UNIQUE.json`, which appears only when it is whole.
 * It prints nothing and always succeeds, since agents act on a hook's output and exit code.
 */
export const HOOK_SCRIPT = `#!/bin/sh
[ -n "$${TERMINAL_VARIABLE}" ] && [ -d "$${SPOOL_VARIABLE}" ] || exit 0
exec >/dev/null 2>&1
PATH=/usr/bin:/bin:$PATH
file=$(mktemp "$${SPOOL_VARIABLE}/$${TERMINAL_VARIABLE}.XXXXXXXX") && cat >"$file" && mv "$file" "$file.json"
exit 0
`;

export function hookCommand(scriptPath: string): string {
  return quote(['/bin/sh', scriptPath]);
}
