import { expect, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

// These agents take real time, so that a deadline of Muster's own would run out.
const sandbox = sharedSandbox();
const thought = `${sandbox.root}/thought`;
sandbox.writeConfig(TEAM_CONFIG + standInConfig({ name: 'hesitant', args: ['--think-until', thought] }));
const ask = (session, text) => sandbox.muster(['session', 'send', session, '--wait', '--no-progress', text]);

test.concurrent('an agent that takes 12 s to draw its prompt gets the message once', async () => {
  const log = `${sandbox.root}/slow.log`;
  const flags = ['--wrapper', 'sleep 12; {command}', '--env', `STAND_IN_LOG=${log}`];
  await sandbox.json('launch', '-t', 'slow', '-c', 'stand-in', '--no-wait', ...flags);
  expect(await ask('slow', 'say up')).toMatchObject({ code: 0, stdout: '● up\n' });
  expect(promptsIn(log)).toEqual(['say up']);
});

test.concurrent('an agent that shows its old answer for 6 s gives the new one', async () => {
  const agent = await member(sandbox, 'hesitant', { tool: 'hesitant' });
  const flags = [
    '-c',
    `for turn in 1 2; do until [ ! -e ${thought} ]; do sleep 0.1; done; sleep 6; touch ${thought}; done`,
  ];
  await sandbox.json('launch', '-t', 'clock', ...flags);
  expect(await ask(agent.id, 'say old')).toMatchObject({ stdout: '● old\n' });
  expect(await ask(agent.id, 'say new')).toMatchObject({ code: 0, stdout: '● new\n' });
});

test.concurrent.for(['stand-in', 'reporting'])(
  'a message to a %s tool waits out a silent turn of over 2 minutes, and interrupts nothing',
  { timeout: 240_000 },
  async (tool) => {
    const agent = await member(sandbox, tool, { tool });
    const first = ask(agent.id, 'work 130s; say first');
    await sandbox.untilState(agent.id, 'working');
    expect(await ask(agent.id, 'say second')).toMatchObject({ code: 0, stdout: '● second\n' });
    expect(await first).toMatchObject({ code: 0, stdout: '● first\n' });
    expect(agent.prompts()).toEqual(['work 130s; say first', 'say second']);
  },
);
