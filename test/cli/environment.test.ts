import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { hostConfig, HOSTS, isRunning, launch, titles, untilPaneShows, untilWritten } from './helpers.ts';

/** Starts a tool that runs `DUMP`, and returns the environment that it got. */
const DUMP =
  'env > "$MUSTER_SESSION_ID.tmp"; mv "$MUSTER_SESSION_ID.tmp" "$MUSTER_SESSION_ID.env"; sleep 600';
async function environmentOf(sandbox, title, command = DUMP) {
  const { id } = await launch(sandbox, title, command);
  const lines = (await untilWritten(join(sandbox.home, `${id}.env`))).split('\n');
  return Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2)));
}

test.for([
  ['zsh', '.zshrc', 'read answer\npath=(~/.versions/bin $path)'],
  ['fish', '.config/fish/config.fish', 'status is-interactive; and set -x PATH ~/.versions/bin $PATH'],
])(
  'an agent and its node are found where only %s’s %s puts them, and a configured path wins',
  async ([SHELL, file, lines]) => {
    const sandbox = testSandbox({ env: { SHELL } });
    const managed = join(sandbox.home, '.versions', 'bin');
    mkdirSync(managed, { recursive: true });
    symlinkSync(process.env.MUSTER_TEST_NODE, join(managed, 'managed-node'));
    const agent =
      '#!/usr/bin/env managed-node\nconsole.log("from the version manager"); setInterval(() => {}, 1000);';
    writeFileSync(join(managed, 'claude'), agent, { mode: 0o755 });
    // Without the last two, fish would start a long job that makes completions.
    for (const folder of [
      dirname(file),
      '.local/share/fish/generated_completions',
      '.cache/fish/generated_completions',
    ])
      mkdirSync(join(sandbox.home, folder), { recursive: true });
    writeFileSync(join(sandbox.home, file), `echo "Welcome, A=1"\n${lines}\n`);
    await launch(sandbox, 'found', 'claude');
    await untilPaneShows(sandbox, 'found', 'from the version manager');

    sandbox.writeConfig(
      `[claude]\ncommand = "${sandbox.script('pinned', 'echo from the config; exec sleep 600')}"\n`,
    );
    await launch(sandbox, 'pinned', 'claude');
    await untilPaneShows(sandbox, 'pinned', 'from the config');
  },
);

test('a startup file that hangs holds up no listing, is killed, and is named in a warning', async () => {
  const sandbox = testSandbox();
  writeFileSync(join(sandbox.home, '.profile'), 'trap "" TERM HUP\nsleep 600 &\necho $! >> ~/pid\nwait\n');
  const started = launch(sandbox, 'api', 'echo started anyway; sleep 600');
  const pid = await untilWritten(join(sandbox.home, 'pid'));
  expect(await sandbox.muster(['status', '-q'])).toEqual({ code: 0, stdout: '0\n', stderr: '' });
  await started;
  await untilPaneShows(sandbox, 'api', 'started anyway');
  expect(isRunning(pid)).toBe(false);
  expect((await sandbox.muster(['list'])).stderr).toMatch(/^Warning: Your shell/);
});

test.each(HOSTS)(
  "sessions on %s get their own variables, and none of the app's or another session's",
  async (host) => {
    const tool = (name, env) => `[tools.${name}]\ncommand = '${DUMP}'\nenv = { ${env} }\n`;
    const sandbox = testSandbox({
      config:
        hostConfig(host) + tool('a', 'TOKEN = "secret-a"') + tool('b', 'TOKEN = "secret-b"') + tool('c', ''),
    });
    const fromLauncher = {
      CLAUDECODE: '1',
      MUSTER_SESSION_ID: 'outer-session',
      NODE_OPTIONS: '--max-old-space-size=999',
      APPDIR: '/tmp/.mount_muster',
      LD_LIBRARY_PATH: '/tmp/.mount_muster/usr/lib',
      TMUX: `${sandbox.root}/outer.sock,1,0`,
    };
    await sandbox.muster(['status'], { env: fromLauncher });
    const seen = [];
    for (const name of ['a', 'b', 'c']) seen.push(await environmentOf(sandbox, name, name));

    expect(seen.map((env) => env.TOKEN)).toEqual(['secret-a', 'secret-b', undefined]);
    for (const env of seen) {
      expect(Object.keys(fromLauncher).filter((name) => env[name] === fromLauncher[name])).toEqual([]);
      expect(Object.keys(env).filter((name) => /^(ELECTRON|NODE)_/.test(name))).toEqual([]);
    }
    expect(execFileSync('ps', ['-axww', '-o', 'command='], { encoding: 'utf8' })).not.toMatch(/secret-[ab]/);
  },
);

test('what the starting shell exported reaches that session, and not the next', async () => {
  const sandbox = testSandbox();
  const env = { VIRTUAL_ENV: '/opt/venv', CLAUDECODE: '1' };
  await sandbox.muster(['add', '-t', 'mine', '-c', 'echo "[$VIRTUAL_ENV$CLAUDECODE]"; sleep 600'], { env });
  await sandbox.muster(['session', 'start', 'mine'], { env });
  await untilPaneShows(sandbox, 'mine', '[/opt/venv]');
  expect(await environmentOf(sandbox, 'next')).not.toHaveProperty('VIRTUAL_ENV');
});

test.each(HOSTS)(
  'with no locale set, sessions on %s are found again and their text is intact',
  async (host) => {
    const sandbox = testSandbox({ config: hostConfig(host) });
    delete sandbox.env.LANG;
    await launch(sandbox, 'größe 日本語', 'echo "✓ größe 日本語"; sleep 600');
    await sandbox.json('shutdown');
    expect(await titles(sandbox)).toEqual(['größe 日本語']);
    await untilPaneShows(sandbox, 'größe 日本語', '✓ größe 日本語');
    await sandbox.untilState('größe 日本語', 'idle');
  },
);

test("restart --env adds to the session's variables, for later starts too", async () => {
  const sandbox = testSandbox();
  const command = 'echo "has $A $B"; sleep 600';
  await sandbox.json('launch', '-t', 'api', '-c', command, '--env', 'A=1', '--env', 'B=2');
  await sandbox.json('session', 'restart', 'api', '--env', 'B=3');
  await untilPaneShows(sandbox, 'api', 'has 1 3');
  await sandbox.json('session', 'restart', 'api', '--env', 'A=4');
  await untilPaneShows(sandbox, 'api', 'has 4 3');
});

test('[shell] gives every session its env files and what its init script exports, and runs no project’s file', async () => {
  const sandbox = testSandbox();
  const write = (name, text) => writeFileSync(join(sandbox.home, name), text);
  write('all.env', '\uFEFFFIRST=1\r\nexport SECOND="$FIRST$(echo 2)"\r\n');
  write('.env', 'LOCAL=here\n');
  const shell = `[shell]\nenv_files = ["~/all.env", ".env", "missing.env"]\n`;
  sandbox.writeConfig(
    `${shell}init_script = 'export THIRD=$SECOND$LOCAL OWN=lost'\nenv = { OWN = "wins" }\n`,
  );
  const env = await environmentOf(sandbox, 'api');
  expect(env).toMatchObject({ FIRST: '1', SECOND: '12', THIRD: '12here', OWN: 'wins' });
  expect(env).not.toHaveProperty('MUSTER_SETUP_SCRIPT');

  const refusal = async () => (await sandbox.muster(['session', 'restart', 'api'])).stderr;
  sandbox.writeConfig(`${shell}init_script = '/no/such/program --init'\n`);
  expect(await refusal()).toContain('init_script under [shell] failed: exited with code 127');
  sandbox.writeConfig(`${shell}ignore_missing_env_files = false\n`);
  expect(await refusal()).toContain(`There is no file ${join(sandbox.home, 'missing.env')}`);
  sandbox.writeConfig(shell);
  write('.env', 'LOCAL=$(touch ran)\n');
  expect(await refusal()).toContain('not expanded');
});

test.for([
  ['clean', (text) => text],
  ['BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('init_script may name a file, %s, and a folder is no env file', async ([, encode]) => {
  const sandbox = testSandbox();
  mkdirSync(join(sandbox.home, '.env'));
  writeFileSync(join(sandbox.home, "it's $x.sh"), encode('export READY=yes\nreturn\nexport READY=no\n'));
  sandbox.writeConfig(`[shell]\nenv_files = [".env"]\ninit_script = "~/it's $x.sh"\n`);
  expect(await environmentOf(sandbox, 'api')).toMatchObject({ READY: 'yes' });
});

test('a signed-in account gets no key of the shell’s, a group its skills, and `ps` no secret of a task', async () => {
  const sandbox = testSandbox();
  const write = (name, text) => {
    mkdirSync(join(sandbox.home, name, '..'), { recursive: true });
    writeFileSync(join(sandbox.home, name), text);
  };
  write('.profile', 'export ANTHROPIC_API_KEY=of-the-shell\n');
  write('work/.claude.json', '{ "oauthAccount": {} }');
  write('.muster/skills/polish/SKILL.md', '---\ndescription: Polishes\n---\n');
  sandbox.script(
    'claude',
    'echo "key=$ANTHROPIC_API_KEY; $(ls .claude/skills) ; $*" > "$MUSTER_SESSION_ID"; sleep 600',
  );
  sandbox.writeConfig(
    `[accounts.work.claude]\nconfig_dir = "~/work"\n[groups.team.claude]\nskills = ["pool/polish", "lost"]\n`,
  );
  const started = async (input) => {
    const { id } = await sandbox.call('session.add', {
      command: 'claude',
      path: sandbox.home,
      start: true,
      ...input,
    });
    return untilWritten(join(sandbox.home, id));
  };
  expect(await started({ task: 'fix auth: see 9f86d081884c7d659a2f' })).toMatch(
    /^key=of-the-shell; {2};.* fix auth/,
  );
  const other = await started({ account: 'work', group: 'team', task: 'log in with password=hunter22' });
  expect(other).toMatch(/^key=; polish ;/);
  expect(other).not.toContain('hunter22');
  expect((await sandbox.muster(['list'])).stderr).toContain('There is no skill "lost"');
});
