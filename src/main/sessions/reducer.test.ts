import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reduce } from './reducer.ts';
import { type Fact, initialStatus } from './status.ts';

const launched = ['engine', { kind: 'launched', terminalId: 's-1' }];
const hook = (fact) => ['hook', fact];
const phase = (name, question?) => ['status', { kind: 'phase', phase: name, question }];
const screen = (name, question?) => ['screen', { kind: 'screen', reading: { phase: name, question } }];
const reply = (text, more = {}) => hook({ kind: 'ended', outcome: { kind: 'reply', text }, ...more });
const exit = (how) => ['process', { kind: 'exited', exit: how }];
const prompted = hook({ kind: 'prompted' });
const seen = ['user', { kind: 'seen' }];
const done = (summary) => reply(`===AGENTDECK_DONE=== status=ok summary=${summary}`);
const run = (command) => ({
  kind: 'permission',
  summary: `Run ${command}`,
  detail: command,
  marker: command,
});
const shown = (command) => ({
  kind: 'permission',
  summary: 'Bash',
  detail: `Bash\n${command}`,
  options: ['Yes', 'No'],
});
const vague = { kind: 'permission', summary: 'Needs your permission', isVague: true };

function play(...steps) {
  let status = initialStatus(0);
  const told = [];
  for (const [index, [source, fact]] of [launched, ...steps].entries()) {
    const next = reduce(status, { source, fact, at: index + 1 });
    status = next.status;
    told.push(...next.announcements.map(({ kind, text }) => `${kind}: ${text}`));
  }
  return { state: status.state, told, status };
}

describe('a turn', () => {
  test('is finished until it is seen', () => {
    expect(play(prompted, reply('Hi'))).toMatchObject({ state: 'finished', told: ['finished: Hi'] });
    expect(play(prompted, reply('Hi'), seen).state).toBe('idle');
  });

  test('goes on after its hook for as long as the agent says it is busy', () => {
    const steps = [phase('idle'), prompted, phase('busy'), reply('First')];
    expect(play(...steps)).toMatchObject({ state: 'working', told: [] });
    expect(play(...steps, reply('Second'), phase('idle')).told).toEqual(['finished: Second']);
  });

  test('that is interrupted, with no hook, ends quietly', () => {
    expect(play(prompted, phase('busy'), phase('idle'))).toMatchObject({ state: 'idle', told: [] });
    expect(play(prompted, screen('idle'))).toMatchObject({ state: 'idle', told: [] });
  });

  test('with background work is still working', () => {
    expect(play(prompted, reply('Started', { backgroundWork: true }))).toMatchObject({
      state: 'working',
      told: [],
    });
  });

  test('is told once when two channels report its end', () => {
    const byStatus = ['status', { kind: 'ended', outcome: { kind: 'reply', text: 'Hi' } }];
    expect(play(prompted, byStatus, phase('idle'), reply('Hi')).told).toEqual(['finished: Hi']);
  });

  test('stays unseen through a compaction', () => {
    expect(play(prompted, reply('Hi'), phase('busy'), phase('idle'))).toMatchObject({
      state: 'finished',
      told: ['finished: Hi'],
    });
  });

  test('is not ended by the screen of an agent that reports its own phase', () => {
    expect(play(phase('busy'), screen('idle')).state).toBe('working');
  });
});

describe('a DONE line', () => {
  test('is told again only with a new summary', () => {
    expect(play(prompted, done('A'), prompted, done('A'), prompted, done('B')).told).toEqual([
      'finished: A',
      'finished: B',
    ]);
  });

  test.each([
    ['a new prompt', prompted],
    ['a crash', exit({ signal: 9 })],
    ['a stop', ['user', { kind: 'exited' }]],
    ['another reply', reply('More')],
  ])('is told although %s follows before the agent is idle', (_name, next) => {
    expect(play(prompted, phase('busy'), done('A'), next).told[0]).toBe('finished: A');
  });
});

describe('a question', () => {
  test.each([
    ['hook, status', [hook({ kind: 'asked', question: run('rm x') }), phase('waiting', vague)]],
    ['status, hook', [phase('waiting', vague), hook({ kind: 'asked', question: run('rm x') })]],
  ])('is told once, with its command, in the order %s', (_name, steps) => {
    const { told, status } = play(prompted, phase('busy'), ...steps, screen('waiting', shown('rm x')));
    expect(told).toEqual(['blocked: Run rm x']);
    expect(status.question).toMatchObject({ detail: 'rm x', options: ['Yes', 'No'] });
  });

  test('outlasts late word that its turn has begun, and ends with word of work after it', () => {
    const busy = (isTurnStart) => ['status', { kind: 'phase', phase: 'busy', isPartial: true, isTurnStart }];
    const steps = [prompted, hook({ kind: 'asked', question: run('rm x') }), busy(true)];
    expect(play(...steps, screen('waiting', shown('rm x'))).told).toEqual(['blocked: Run rm x']);
    expect(play(...steps, busy(false)).state).toBe('working');
    expect(play(screen('waiting', shown('/model')), busy(true)).state).toBe('working');
  });

  test('that nothing describes is told when the wait is over', () => {
    expect(play(phase('waiting', vague))).toMatchObject({ state: 'blocked', told: [] });
    expect(play(phase('waiting', vague), ['engine', { kind: 'grace-over' }]).told).toEqual([
      'blocked: Needs your permission',
    ]);
  });

  test('is the one on screen when several are queued', () => {
    const asked = ['ls /', 'rm x'].map((command) => hook({ kind: 'asked', question: run(command) }));
    const { status } = play(
      phase('busy'),
      ...asked,
      phase('waiting', vague),
      screen('waiting', shown('ls /')),
    );
    expect(status.question?.detail).toBe('ls /');
  });

  const asks = (question) => hook({ kind: 'asked', question });
  const shows = (command) => screen('waiting', shown(command));
  const waits = phase('waiting', vague);
  const deep = 'cd /srv/projects/clients/acme/services/billing/packages/invoices/src';

  test.each([
    ['differ', 'touch a', 'touch b'],
    ['begin alike', `${deep} && ls`, `${deep} && rm -r .`],
    ['hold one another', 'make', 'make && rm -r .'],
    ['hold one another, the longer first', 'make && rm -r .', 'make'],
  ])('and one queued behind it are told once each, in turn, if they %s', (_name, first, second) => {
    const [one, two] = [asks(run(first)), asks(run(second))];
    for (const order of [
      [one, waits, two],
      [one, two, waits],
      [waits, one, two],
    ]) {
      const steps = [phase('busy'), ...order, shows(first)];
      expect(play(...steps).told).toEqual([`blocked: Run ${first}`]);
      expect(play(...steps, shows(second)).told).toEqual([`blocked: Run ${first}`, `blocked: Run ${second}`]);
    }
  });

  test('for an MCP tool is told from another by its arguments', () => {
    const drop = (table) => asks({ kind: 'permission', summary: 'db drop', detail: `{"table":"${table}"}` });
    const steps = [phase('busy'), drop('users'), waits, drop('orders'), shows('table: users')];
    expect(play(...steps).status.question).toMatchObject({ id: 's-1-1', detail: '{"table":"users"}' });
    expect(play(...steps, shows('table: orders')).status.question).toMatchObject({
      id: 's-1-2',
      detail: '{"table":"orders"}',
    });
  });

  test('keeps its whole command and its id when only the end fits the screen', () => {
    const command = `rm -r x\n${deep}\n${deep}/lib`;
    const told = asks(run(command));
    const end = screen('waiting', { ...shown(command.slice(20)), isCutOff: true });
    for (const order of [
      [told, waits, end],
      [waits, end, told, end],
    ]) {
      const played = play(phase('busy'), ...order);
      expect(played.told).toEqual([`blocked: Run ${command}`]);
      expect(played.status.question).toMatchObject({ id: 's-1-1', detail: command });
    }
  });

  test('of a sub-agent stays up while turns begin and end behind it', () => {
    const steps = [phase('busy'), asks(run('make')), waits, reply('Started', { backgroundWork: true })];
    expect(play(...steps, prompted, reply('One is back'))).toMatchObject({
      state: 'blocked',
      told: ['blocked: Run make'],
    });
  });

  test('gets a new id when the same command is asked for again', () => {
    const ask = [hook({ kind: 'asked', question: run('make') }), phase('waiting', vague)];
    const first = play(phase('busy'), ...ask).status.question?.id;
    expect(play(phase('busy'), ...ask, phase('busy'), ...ask).status.question?.id).not.toBe(first);
  });
});

test.each([
  [{ code: 0 }, 'stopped', []],
  [{ code: 3 }, 'failed', ['failed: Exited with code 3']],
  [{ signal: 9 }, 'failed', ['failed: Killed by SIGKILL']],
])('the exit %j leaves it %s', (how, state, told) => {
  expect(play(prompted, exit(how))).toMatchObject({ state, told });
});

describe('any sequence of signals', () => {
  const word = fc.constantFrom('a', 'b', 'c');
  const anyPhase = fc.constantFrom('idle', 'busy', 'waiting');
  const step = fc.oneof(
    fc.constantFrom(
      prompted,
      seen,
      launched,
      hook({ kind: 'ready' }),
      hook({ kind: 'activity' }),
      ['engine', { kind: 'reattached' }],
      ['engine', { kind: 'grace-over' }],
    ),
    fc.constantFrom(exit({ code: 0 }), exit({ code: 1 }), ['user', { kind: 'exited' }]),
    word.map(reply),
    word.map(done),
    word.map((text) =>
      hook({ kind: 'ended', outcome: { kind: 'error', failure: { kind: 'api', message: text } } }),
    ),
    word.map((command) => hook({ kind: 'asked', question: run(command) })),
    anyPhase.map((name) => phase(name)),
    fc.tuple(anyPhase, word).map(([name, command]) => screen(name, shown(command))),
  );
  const check = (assertion) =>
    fc.assert(fc.property(fc.array(step, { maxLength: 40 }), assertion), { seed: 1, numRuns: 500 });

  test('leaves a status that is consistent, bounded and storable', () => {
    expect.hasAssertions();
    check((steps) => {
      const { status, state } = play(...steps);
      expect(!!status.question).toBe(state === 'blocked');
      expect(state !== 'failed' || !!status.failure).toBe(true);
      expect(status.trail.length + status.asked.length).toBeLessThanOrEqual(32);
      expect(JSON.parse(JSON.stringify(status))).toEqual(status);
    });
  });

  test('tells nothing new when its last report is repeated', () => {
    expect.hasAssertions();
    check((steps) => {
      const [, fact] = steps.at(-1) ?? seen;
      if (['ended', 'asked', 'launched'].includes((fact as Fact).kind)) return;
      const once = play(...steps);
      expect(play(...steps, steps.at(-1) ?? seen)).toMatchObject({ state: once.state, told: once.told });
    });
  });

  test('is put right by one ordinary turn', () => {
    expect.hasAssertions();
    check((steps) => {
      const running = play(...steps).status.phase === 'ended' ? [...steps, launched] : steps;
      const { state, told } = play(
        ...running,
        phase('idle'),
        prompted,
        phase('busy'),
        done('new'),
        phase('idle'),
      );
      expect(state).toBe('finished');
      expect(told.filter((text) => text === 'finished: new')).toHaveLength(1);
    });
  });
});
