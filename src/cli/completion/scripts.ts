export const SHELLS = ['bash', 'zsh', 'fish'] as const;
export type Shell = (typeof SHELLS)[number];

/** Each hands the words so far to `muster completion SHELL -- ...`, and falls back to file names. */
export const SCRIPTS: Record<Shell, string> = {
  bash: `_muster() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("$line")
  done < <(command muster completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _muster muster`,

  zsh: `#compdef muster
_muster() {
  local -a found
  found=(\${(f)"$(command muster completion zsh -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then _describe muster found; else _files; fi
}
if [[ $funcstack[1] == _muster ]]; then _muster "$@"; else compdef _muster muster; fi`,

  fish: `function __muster_complete
    set -l word (commandline -ct)
    set -l found (command muster completion fish -- (commandline -opc)[2..] "$word" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete -c muster -f -a '(__muster_complete)'`,
};

export interface Candidate {
  word: string;
  help?: string;
}

export const unquoted = (bashWord: string): string =>
  bashWord.replace(/^["']|["']$/g, '').replace(/\\(.)/g, '$1');

/** Bash puts a match on the line as it is, so a title must be made safe for where it lands. */
function forBash(candidates: Candidate[], typed: string): string[] {
  const matches = candidates.map(({ word }) => word).filter((word) => word.startsWith(unquoted(typed)));
  if (/^["']/.test(typed)) return matches.filter((word) => !/["'$`\\!]/.test(word));
  return matches.map((word) => word.replace(/[^\w./\u0080-\uffff-]/g, '\\$&'));
}

/** The lines that a shell's script reads. */
export function candidateLines(shell: Shell, candidates: Candidate[], typed: string): string[] {
  if (shell === 'bash') return forBash(candidates, typed);
  return candidates.map(({ word, help }) =>
    shell === 'zsh'
      ? word.replace(/[\\:]/g, '\\$&') + (help ? `:${help}` : '')
      : word + (help ? `\t${help}` : ''),
  );
}
