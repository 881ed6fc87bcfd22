import { describe, expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

describe.for(['tmux', 'pty'])('the last lines on %s', (host) => {
  const sandbox = sharedSandbox({ config: `[terminal]\nhost = "${host}"\n${standInConfig()}` });
  const add = async (command: string, more = {}) =>
    (await sandbox.call('session.add', { path: sandbox.home, command, start: true, ...more })).id;
  const type = (session: string, line: string) =>
    sandbox.call('session.press', { session, keys: [`${line}\r`] });

  /** Asks until a session's last line is this, and gives the ids of all that it heard of meanwhile. */
  async function untilLast(sessionIds: string[], id: string, line: string | undefined) {
    const heard = new Set<string>();
    for (;;) {
      const changes = await sandbox.call('overview.follow', { viewer: 'test', sessionIds });
      for (const changed of Object.keys(changes)) heard.add(changed);
      if (changes[id] && changes[id].at(-1) === line) return [...heard];
    }
  }

  test('come only for sessions that are followed and have changed', async () => {
    const [loud, quiet, unseen] = [await add('cat'), await add('echo once; exec cat'), await add('cat')];
    await untilLast([quiet], quiet, 'once');
    await untilLast([loud, quiet], loud, undefined);
    await type(unseen, 'out of sight');
    await type(loud, '<b>日本語</b>');
    expect(await untilLast([loud, quiet, 'removed'], loud, '<b>日本語</b>')).toEqual([loud]);
    expect(await untilLast([quiet, unseen], unseen, 'out of sight')).toEqual([unseen]);
  });

  test('follow a session from before its start to after its end', async () => {
    const id = await add('stand-in', { start: false });
    await untilLast([id], id, undefined);
    await sandbox.call('session.start', { session: id, task: 'say All done', assertDone: false });
    await untilLast([id], id, '● All done');
    await sandbox.untilState(id, 'finished');

    await sandbox.call('session.stop', { session: id });
    const kept = await sandbox.call('overview.follow', { viewer: 'another', sessionIds: [id] });
    expect(kept[id]?.at(-1)).toBe('● All done');
  });
});
