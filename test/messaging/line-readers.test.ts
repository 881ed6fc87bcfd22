import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { killEngine, member } from './team.ts';

/** A shell loop that knows nothing of pastes. With `-e` it edits the line itself, and without, the terminal does. */
const READER = `exec bash -c '
bind "set enable-bracketed-paste off" 2>/dev/null
while IFS= read -r $1 -p "> " line; do
  printf "%s\\n" "$line" >> "$LOG"
  case $line in
    silent) ;;
    quote*) printf "You wrote:\\n> %s\\n> and" "$line"; sleep 1; printf " more\\nI agree.\\n" ;;
    *) printf "Got %s\\n" "\${line:0:30}" ;;
  esac
done' reader "$1"`;

const TOOLS = `
[tools.plain]
command = "reader"
prompt_patterns = ["re:^> $"]
[tools.editing]
command = "reader -e"
prompt_patterns = ["re:^> "]
`;

describe.each(['tmux', 'pty'])('on %s', (host) => {
  const sandbox = sharedSandbox({ config: `${standInConfig()}${TOOLS}[terminal]\nhost = "${host}"\n` });
  sandbox.script('reader', READER);
  const ask = (session: string, input: string) =>
    sandbox.muster(['session', 'send', session, '--wait', '--timeout', '30s'], { input });

  test.each(['plain', 'editing'])(
    'the %s line reader gets each message whole as one prompt, and its whole reply comes back',
    async (tool) => {
      const log = join(sandbox.root, `${tool}.log`);
      await sandbox.json('launch', '-t', tool, '-c', tool, '--env', `LOG=${log}`, '--env', 'LC_ALL=C.UTF-8');
      const long = Array.from({ length: 400 }, (_, line) => `line ${line} $(id) 日本語;`);
      const exchanges = [
        ['hello', 'Got hello'],
        ['hello', 'Got hello'],
        ['one\n\ttwo\nthree', 'Got one  two three'],
        [long.join('\n'), `Got ${long.join(' ').slice(0, 30)}`],
        ['quote me', 'You wrote:\n> quote me\n> and more\nI agree.'],
      ];
      for (const [message, reply] of exchanges)
        expect(await ask(tool, message)).toMatchObject({ code: 0, stdout: `${reply}\n` });
      expect(readFileSync(log, 'utf8').split('\n')).toEqual([
        ...exchanges.map(([message]) => message.replace(/[\n\t]/g, ' ')),
        '',
      ]);
    },
  );

  test('a line reader that prints nothing has replied once its next prompt is up', async () => {
    expect(await ask('plain', 'silent')).toMatchObject({
      code: 0,
      stderr: '',
      stdout: expect.stringMatching(/^\n?$/),
    });
    expect(await ask('plain', 'next')).toMatchObject({ code: 0, stdout: 'Got next\n' });
  });

  test('a tool that takes pastes keeps its line ends under the next engine too', async () => {
    const agent = await member(sandbox, 'pasting');
    await killEngine(sandbox);
    await ask(agent.id, 'say one\ntwo');
    expect(agent.prompts()).toEqual(['say one\ntwo']);
  });
});
