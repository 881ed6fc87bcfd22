import type { Input } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { wholeNumber } from '../../shared/numbers.ts';
import { DEFAULT_KEEP, localTimeZone, type Schedule, timeIn } from '../../shared/schedule.ts';
import { currentFolder, firstTask, folderRef, launchFlags, sessionRef, taskFlags } from '../inputs.ts';
import { timestamp } from '../output/session-json.ts';
import { table } from '../output/table.ts';
import { done, shortPath } from '../output/text.ts';
import { type Family, type FlagValues, verb } from '../verb.ts';
import { automationReport, control, wholeTimelineFlag } from './automation.ts';

const nameArgument = { help: "the schedule's name or id", names: 'schedule' } as const;

function scheduleJson(schedule: Schedule): object {
  const { id, name, cron, timeZone, text, sessionId, launch, state, nextAt, lastRunAt, failure } = schedule;
  const { inWorktree: worktree, ...settings } = launch ?? {};
  return {
    id,
    name,
    state,
    cron,
    time_zone: timeZone,
    message: text,
    session_id: sessionId ?? null,
    launch: launch ? { ...settings, worktree } : null,
    next_run_at: nextAt ? timestamp(nextAt) : null,
    last_run_at: lastRunAt ? timestamp(lastRunAt) : null,
    failure: failure ?? null,
  };
}

const targetFlags = {
  session: { short: 's', value: 'session', help: 'prompt this session, and start it if it has ended' },
  launch: { value: 'folder', help: 'launch a new session in this folder each time' },
  cmd: { short: 'c', value: 'command', help: 'the agent to launch', names: 'tool' },
  model: launchFlags.model,
  account: launchFlags.account,
  group: { short: 'g', value: 'group', help: 'the group of the sessions that it launches' },
  worktree: { help: 'give each of them a new git worktree' },
  keep: {
    value: 'number',
    help: `how many of them stay before older ones are archived (default ${DEFAULT_KEEP})`,
  },
} as const;

function targetOf(flags: FlagValues<typeof targetFlags>): Pick<Input<'schedule.add'>, 'session' | 'launch'> {
  const { cmd: command, model, account, group, worktree: inWorktree, keep } = flags;
  const launches = (flags.launch ?? command ?? model ?? account ?? group ?? inWorktree ?? keep) !== undefined;
  if (launches && flags.session !== undefined)
    throw new MusterError('INVALID_INPUT', 'Give --session, or --launch and its flags, not both.');

  const path = folderRef(flags.launch);
  if (launches)
    return {
      launch: {
        path: path ?? currentFolder(),
        command,
        model,
        account,
        group,
        inWorktree,
        keep: wholeNumber('--keep', keep),
      },
    };
  const session = flags.session ?? process.env.MUSTER_SESSION_ID;
  if (session !== undefined) return { session: sessionRef(session) };
  throw new MusterError(
    'INVALID_INPUT',
    'Name a session to prompt with --session, or a folder to launch in with --launch.',
  );
}

const add = verb({
  name: 'add',
  aliases: ['create'],
  summary: 'Prompt a session, or launch one, at set times',
  details:
    'A time that passes during sleep, or while no engine runs, is made up for by one run. A time is skipped while the last run goes on. Inside a session, it prompts that session by default.',
  arguments: { name: { help: 'a name for it' } },
  flags: {
    cron: {
      value: 'expression',
      help: 'minute, hour, day, month and weekday; or @hourly, @daily, @weekly; or one date and time',
    },
    tz: { value: 'zone', help: "its time zone, such as Europe/Berlin (default: this machine's)" },
    message: { ...taskFlags.message, help: 'the prompt' },
    messageFile: { ...taskFlags.messageFile, help: 'read the prompt from a file, or from stdin with -' },
    prompt: taskFlags.prompt,
    ...targetFlags,
    replace: { help: 'give these settings to the schedule of that name, if there is one' },
  },
  quiet: 'its id',
  examples: [
    'muster schedule add triage --cron "0 9 * * 1-5" --session api -m "Triage the new issues"',
    'muster schedule add deps --cron @weekly --launch ~/code/api -c claude --worktree -m "Update the dependencies"',
    'muster schedule add once --cron 2030-01-07T06:00 --session api -m "Run the migration"',
  ],
  async run(input, { call }) {
    const { name, cron, tz: timeZone = localTimeZone() } = input;
    if (cron === undefined)
      throw new MusterError('INVALID_INPUT', 'Say when with --cron, such as --cron "0 9 * * 1-5".');
    const { task: text } = await firstTask(input, call);
    if (text === undefined) throw new MusterError('INVALID_INPUT', 'Give the prompt with --message.');
    const before = input.replace
      ? (await call('schedule.list', {})).find((one) => one.name === name)
      : undefined;
    const added = await call('schedule.add', {
      name,
      cron,
      timeZone,
      text,
      ...targetOf(input),
      replaces: before?.id,
    });
    const next = added.nextAt
      ? `Its next run is ${timeIn(timeZone, added.nextAt)} (${timeZone}).`
      : `It runs once the user has ${added.state === 'proposed' ? 'allowed it, in the inbox' : 'resumed it'}.`;
    return {
      ...done(`${before ? 'Changed' : 'Added'} the schedule "${added.name}". ${next}`, scheduleJson(added)),
      quiet: added.id,
    };
  },
});

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the schedules, and when each runs next',
  quiet: 'their ids',
  examples: ['muster schedule list --json'],
  async run(_, { call }) {
    const all = await call('schedule.list', {});
    const sessions = await Promise.all(
      all.map(({ sessionId }) =>
        sessionId ? call('session.get', { session: sessionId }).catch(() => undefined) : undefined,
      ),
    );
    const rows = all.map(({ name, state, failure, cron, timeZone, nextAt, launch, sessionId }) => [
      name,
      failure && state === 'active' ? 'trouble' : state,
      cron,
      nextAt ? `${timeIn(timeZone, nextAt)}${timeZone === localTimeZone() ? '' : ` ${timeZone}`}` : '',
      launch
        ? `launch ${launch.command} in ${shortPath(launch.path)}`
        : `prompt ${sessions.find((session) => session?.id === sessionId)?.title ?? sessionId}`,
    ]);
    return {
      json: () => all.map(scheduleJson),
      text: () =>
        all.length > 0
          ? table(rows, { header: ['NAME', 'STATE', 'WHEN', 'NEXT', 'DOES'], shrinkable: [0, 4] })
          : 'No schedules. Add one with "muster schedule add".',
      quiet: all.map(({ id }) => id).join('\n'),
    };
  },
});

const show = verb({
  name: 'show',
  summary: "Print a schedule's settings and runs",
  arguments: { name: nameArgument },
  flags: { all: wholeTimelineFlag },
  examples: ['muster schedule show triage'],
  run: ({ name, all }, { call }) => automationReport(call, `schedule/${name}`, all),
});

const run = verb({
  name: 'run',
  summary: 'Run a schedule now, besides its set times',
  arguments: { name: nameArgument },
  examples: ['muster schedule run triage'],
  async run({ name }, { call }) {
    const schedule = await call('schedule.run', { schedule: name });
    return done(`Began a run of "${schedule.name}".`, scheduleJson(schedule));
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a schedule; its sessions stay',
  arguments: { name: nameArgument },
  examples: ['muster schedule remove triage'],
  async run({ name }, { call }) {
    const schedule = await call('schedule.remove', { schedule: name });
    return done(`Removed the schedule "${schedule.name}".`, scheduleJson(schedule));
  },
});

export const schedule: Family = {
  name: 'schedule',
  summary: 'Prompt or launch agents at set times',
  byDefault: list.name,
  verbs: [
    add,
    list,
    show,
    run,
    control('pause', 'Hold a schedule until it is resumed', 'schedule'),
    control('resume', 'Let a schedule go on, from its next time', 'schedule'),
    remove,
  ],
};
