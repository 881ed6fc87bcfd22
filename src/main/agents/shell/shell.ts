import { quote } from 'shell-quote';
import type { Adapter } from '../adapter.ts';

/** The user's shell, or any command line that is no known tool. */
export const shell: Adapter = {
  name: 'shell',
  label: 'Shell',
  command: (env) => quote([env.SHELL ?? '/bin/sh', '-l']),
  takesTask: false,
  assertsDone: false,
  launch: () => ({ args: [] }),
};
