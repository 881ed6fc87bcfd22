import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { putMusterOnPath, userTerminal } from './user-terminal.ts';

const sandbox = sharedSandbox({ config: '[remotes.buildbox]\nhost = "me@build.invalid"\n' });
const ODD_TITLE = 'odd: $(touch ran) "one"';

beforeAll(async () => {
  putMusterOnPath(sandbox);
  writeFileSync(join(sandbox.home, 'task-list.md'), '');
  await sandbox.json('add', '-t', ODD_TITLE, '-g', 'backend', '-c', 'shell');
  await sandbox.json('profile', 'create', 'work');
  await sandbox.json('-p', 'work', 'add', '-t', 'invoices', '-c', 'shell');
});

/** Once the script is loaded, `muster` at the prompt prints the arguments that the line has come to. */
const ECHO = `muster() { printf '<%s>' "$@"; echo; }`;
const SHELLS = {
  bash: [['--norc'], `eval "$(muster completion bash)"; ${ECHO}`],
  zsh: [['-f'], `autoload compinit; compinit -uD; eval "$(muster completion zsh)"; ${ECHO}`],
  fish: [['--no-config'], `muster completion fish | source; function muster; printf '<%s>' $argv; echo; end`],
} as const;

test.each(['bash', 'zsh', 'fish'] as const)('%s completes commands, flags, names and files', async (name) => {
  const [args, setUp] = SHELLS[name];
  const terminal = userTerminal(sandbox, name, [...args]);
  terminal.type(`${setUp}; muster ready\r`);
  await terminal.untilShows('<ready>');
  for (const [typed, expected] of [
    ['sess\tatt\tod\t', `<session><attach><${ODD_TITLE}>`],
    ['wait x --unt\tdo\t', '<wait><x><--until><done>'],
    ['add -g back\t--message-file task-\t', '<add><-g><backend><--message-file><task-list.md>'],
    ['-p wo\topen inv\t', '<-p><work><open><invoices>'],
    ['--host bui\tremote update bui\t', '<--host><buildbox><remote><update><buildbox>'],
  ] as const) {
    terminal.type(`muster ${typed}\r`);
    await terminal.untilShows(expected);
  }
  expect(terminal.screen()).not.toContain('not found');
});

test("an automation's name completes, a family's usual verb has its flags, and a host gets no local names", async () => {
  await sandbox.json('watcher', 'create', 'webhook', '--name', 'builds');
  const offered = async (...words: string[]) =>
    (await sandbox.muster(['completion', 'bash', '--', ...words])).stdout;
  expect(await offered('watcher', 'stop', '')).toBe('builds\n');
  expect(await offered('conductor', 'status', 'b')).toBe('');
  expect(await offered('goal', '--rec')).toBe('--recipe\n');
  expect(await offered('list', '--host', '')).toBe('buildbox\n');
  expect(await offered('open', 'odd')).not.toBe('');
  expect(await offered('--host', 'buildbox', 'open', 'odd')).toBe('');
});
