import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../rig/test-sandbox.ts';
import { enginePid, hostConfig, HOSTS, launch, untilWritten } from './helpers.ts';

/** A login under systemd, whose two commands are stand-ins. */
function underSystemd({ host = 'tmux', busctl = 'echo "$@" >> ~/calls', linger = 'yes' }) {
  const sandbox = testSandbox({ config: hostConfig(host) });
  sandbox.env.XDG_RUNTIME_DIR = join(sandbox.root, 'run');
  mkdirSync(join(sandbox.env.XDG_RUNTIME_DIR, 'systemd'), { recursive: true });
  writeFileSync(join(sandbox.env.XDG_RUNTIME_DIR, 'systemd', 'private'), '');
  sandbox.script('busctl', busctl);
  sandbox.script('loginctl', `echo ${linger}`);
  return sandbox;
}

const parentOf = (pid) => Number(execFileSync('ps', ['-o', 'ppid=', '-p', `${pid}`], { encoding: 'utf8' }));
const ancestorsOf = (pid) => (pid > 1 ? [pid, ...ancestorsOf(parentOf(pid))] : []);

test.each(HOSTS)(
  'the engine and the %s host get scopes of their own before an agent starts',
  async (host) => {
    const sandbox = underSystemd({ host });
    await launch(sandbox, 'api', 'cp ~/calls ~/calls-before; echo $$ > ~/pid; exec cat');
    const agent = Number(await untilWritten(join(sandbox.home, 'pid')));
    const [forEngine, forHost] = readFileSync(join(sandbox.home, 'calls-before'), 'utf8').split('\n');
    const engine = await enginePid(sandbox);
    expect(forEngine).toMatch(`.scope fail 2 PIDs au 2 ${parentOf(engine)} ${engine} CollectMode`);
    expect(ancestorsOf(agent)).toContain(Number(/StartTransientUnit .* PIDs au 1 (\d+) /.exec(forHost)[1]));
  },
);

test.for([
  [{}, /logout +agents outlive it/],
  [{ linger: 'no' }, /logout +.*loginctl enable-linger/],
  [{ busctl: 'echo "Call failed: Access denied" >&2; exit 1' }, /logout +may end the agents.*Access denied/],
])('doctor says what a logout does, with %j', async ([login, line]) => {
  expect(await underSystemd(login).muster(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(line),
  });
});
