import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FLOOD_BYTES = 20_000_000;
export const FLEET_SIZE = 49;
/** Enough that a p99 is the eleventh worst key, and not one mishap. */
export const KEYS = 1000;
export const KEY_GAP_MS = 15;
/** The longest wait for a program's answer, which may come after 200 MB. */
export const ANSWER_LIMIT_MS = 120_000;

const WORDS = 'agent build commit deploy error fetch group handler index merge parse query 日本語 测试'.split(
  ' ',
);

/** Lines of 14 words, a fifth of them coloured. */
function floodText(): string {
  let seed = 1;
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const word = (): string => {
    const text = WORDS[random(WORDS.length)]!;
    return random(5) === 0 ? `\x1b[3${1 + random(6)}m${text}\x1b[0m` : text;
  };
  const lines: string[] = [];
  for (let bytes = 0; bytes < FLOOD_BYTES; bytes += Buffer.byteLength(lines.at(-1)!)) {
    lines.push(`${Array.from({ length: 14 }, word).join(' ')}\n`);
  }
  return lines.join('');
}

/** Each takes a name, and prints it with `-ready` once it has settled. */
const SCRIPTS = {
  /** Prints 5,000 lines, then redraws 8 coloured lines 10 times a second. Builtins only, to leave the cores free. */
  busy: `head -n 5000 "$folder/flood"; echo "$1-ready"; printf '\\n%.0s' {1..8}
for ((frame = 0; ; frame++)); do
  text='\\e[8A'
  for line in {1..8}; do text+="\\e[2K\\e[3$((line % 6 + 1))mtask $line: working on step $frame of the plan\\e[0m\\n"; done
  printf "$text"
  read -t 0.1
done`,
  /** For each line that it reads, prints the flood that many times and then says so. */
  floods: `stty -echo; echo "$1-ready"
for ((run = 1; ; run++)); do
  read times || exit
  for ((; times > 0; times--)); do cat "$folder/flood"; done
  echo "flood-$run-over"
done`,
  echoes: 'echo "$1-ready"; exec cat',
};

export type Program = keyof typeof SCRIPTS;

export function writePrograms(folder: string): void {
  writeFileSync(join(folder, 'flood'), floodText());
  for (const [name, script] of Object.entries(SCRIPTS)) {
    writeFileSync(join(folder, name), `#!/bin/bash\nfolder=\${0%/*}\n${script}\n`, { mode: 0o755 });
  }
}
