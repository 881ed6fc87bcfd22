import { oneOf } from '../choice.ts';
import { type Family, type Verb, verb } from '../verb.ts';

export const completion = (table: () => (Verb | Family)[]): Verb =>
  verb({
    name: 'completion',
    summary: "Print a shell's completion script",
    details:
      'It completes commands, flags, and the names of sessions, groups, hosts, automations and the like. Put `eval "$(muster completion bash)"` in ~/.bashrc, the same with zsh in ~/.zshrc after compinit, or `muster completion fish | source` in config.fish.',
    arguments: {
      shell: { help: 'bash, zsh or fish', choices: ['bash', 'zsh', 'fish'] },
      word: {
        help: 'what the script passes, after --, to have the last word completed',
        optional: true,
        variadic: true,
      },
    },
    examples: ['muster completion bash', 'muster completion fish | source'],
    managesEngine: true,
    async run({ shell: given, word: words }, { callIn }) {
      const { candidateLines, SCRIPTS, SHELLS, unquoted } = await import('../completion/scripts.ts');
      const shell = oneOf('The shell', given, SHELLS);
      const typed = words.at(-1);
      if (typed === undefined)
        return { json: () => ({ script: SCRIPTS[shell] }), text: () => SCRIPTS[shell] };

      const { candidatesFor } = await import('../completion/candidates.ts');
      // Bash leaves quotes in, and makes three words of --flag=value.
      const before = words
        .slice(0, -1)
        .flatMap((word) => (shell !== 'bash' ? word : word === '=' ? [] : unquoted(word)));
      const lines = candidateLines(shell, await candidatesFor(table(), before, typed, callIn), typed);
      return { json: () => lines, text: () => lines.join('\n') };
    },
  });
