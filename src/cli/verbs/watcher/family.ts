import { MusterError } from '../../../shared/errors.ts';
import { fieldTable, table } from '../../output/table.ts';
import { done, shortPath } from '../../output/text.ts';
import { type Family, verb } from '../../verb.ts';
import { create, set } from './create.ts';
import { dismiss, forward, showEvent, waiting } from './events.ts';
import { eventJson, eventTable, healthCell, localTime, nameArgument, watcherJson } from './report.ts';
import { importRoutes, listRoutes, route, test, unroute } from './routes.ts';

const SKILL = 'watcher-creator';

const start = verb({
  name: 'start',
  summary: 'Start a watcher; it runs until it is stopped, through restarts',
  arguments: nameArgument,
  examples: ['muster watcher start repo'],
  async run({ name }, { call }) {
    const started = await call('watcher.start', { name });
    const trouble = started.problem
      ? `\n${started.problem}${started.errorCount ? ' It keeps trying.' : ''}`
      : '';
    return done(`Started "${started.name}", at ${started.address}.${trouble}`, watcherJson(started));
  },
});

const stop = verb({
  name: 'stop',
  summary: 'Stop a watcher',
  arguments: nameArgument,
  examples: ['muster watcher stop repo'],
  async run({ name }, { call }) {
    const stopped = await call('watcher.stop', { name });
    return done(`Stopped "${stopped.name}".`, watcherJson(stopped));
  },
});

const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a watcher, with its secret and its events',
  arguments: nameArgument,
  flags: { force: { help: 'even if events still wait' } },
  examples: ['muster watcher remove repo'],
  async run({ name, force }, { call }) {
    await call('watcher.remove', { name, force });
    return done(`Removed "${name}". The routes stay.`, { name });
  },
});

const list = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the watchers, with their health and events per hour',
  quiet: 'their names',
  examples: ['muster watcher list'],
  async run(_, { call }) {
    const watchers = await call('watcher.list', {});
    const rows = watchers.map((one) => [
      one.name,
      one.type,
      one.isRunning ? 'running' : 'stopped',
      String(one.eventsPerHour),
      healthCell(one),
      String(one.waiting),
      one.problem ?? '',
    ]);
    return {
      json: () => watchers.map(watcherJson),
      text: () =>
        rows.length > 0
          ? table(rows, {
              header: ['NAME', 'TYPE', 'STATUS', 'EVENTS/HR', 'HEALTH', 'WAITING', ''],
              shrinkable: [6],
            })
          : 'No watchers. Set one up with "muster watcher create TYPE --name NAME".',
      quiet: watchers.map(({ name }) => name).join('\n'),
    };
  },
});

const status = verb({
  name: 'status',
  summary: 'Show a watcher and its latest events',
  arguments: nameArgument,
  quiet: 'its health',
  examples: ['muster watcher status repo'],
  async run({ name }, { call }) {
    const { events, ...found } = await call('watcher.status', { name });
    const ifAny = (amount: number): string | undefined => (amount > 0 ? String(amount) : undefined);
    const fields = fieldTable({
      Watcher: `${found.name} (${found.type})`,
      Address: found.address,
      Health: healthCell(found),
      Problem: found.problem,
      'Secret file': found.secretFile && shortPath(found.secretFile),
      'Events per hour': String(found.eventsPerHour),
      'Waiting for you': ifAny(found.waiting),
      'Waiting for a conductor': ifAny(found.queued),
      'Refused requests': ifAny(found.refused),
      Created: localTime(found.createdAt),
    });
    return {
      json: () => ({ ...watcherJson(found), recent_events: events.map(eventJson) }),
      text: () => `${fields}\n\n${events.length > 0 ? eventTable(events) : 'No events yet.'}`,
      quiet: found.health,
    };
  },
});

const installSkill = verb({
  name: 'install-skill',
  summary: 'Put the skill that helps to set up watchers in the pool',
  arguments: { skill: { help: SKILL, choices: [SKILL], optional: true } },
  examples: [`muster watcher install-skill ${SKILL}`],
  async run({ skill = SKILL }, { call }) {
    if (skill !== SKILL)
      throw new MusterError('NOT_FOUND', `There is no skill "${skill}" to install, only ${SKILL}.`);
    const installed = await call('watcher.installSkill', {});
    return done(
      `"${SKILL}" is in ${shortPath(installed.path)}. Attach it with "muster skill attach SESSION ${SKILL}".`,
      installed,
    );
  },
});

export const watcher: Family = {
  name: 'watcher',
  summary: 'Bring webhooks, GitHub, ntfy, Slack and email to conductors',
  verbs: [
    create,
    set,
    start,
    stop,
    remove,
    list,
    status,
    test,
    listRoutes,
    route,
    unroute,
    importRoutes,
    waiting,
    showEvent,
    forward,
    dismiss,
    installSkill,
  ],
};
