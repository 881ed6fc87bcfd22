import { randomUUID } from 'node:crypto';
import { MusterError } from '../../../shared/errors.ts';
import type { Route } from '../../../shared/watcher.ts';
import { parseSource, topicSender } from '../../automation/watchers/address.ts';
import { eventView, type StoredEvent } from '../../automation/watchers/event-store.ts';
import { eventFrom } from '../../automation/watchers/intake.ts';
import { noticeLine } from '../../automation/watchers/notice.ts';
import { queuedBy } from '../../automation/watchers/router.ts';
import { parseImportedRoutes } from '../../automation/watchers/routes.ts';
import type { Watchers } from '../../automation/watchers/watchers.ts';
import { isFromAgent, refuseAgent } from '../../sessions/caller.ts';
import { expandHome } from '../../system/files.ts';
import { readUserFile } from '../../system/user-file.ts';
import {
  type EngineParts,
  type Handlers,
  messageIdOf,
  type Named,
  type RequestContext,
  userOnly,
} from './handler.ts';

const RECENT_EVENTS = 10;

const isRouted = ({ state }: StoredEvent): boolean => state === 'queued' || state === 'delivered';
const withoutTopic = (route: Route): Route => ({
  ...route,
  sender: route.sender.replace(/^ntfy:[^@]+/, 'ntfy:…'),
});

export function watcherHandlers(parts: EngineParts, watchers: Watchers): Handlers<Named<'watcher'>> {
  const { store, events, routes, router } = watchers;
  const isAgent = ({ caller }: RequestContext): Promise<boolean> => isFromAgent(parts, caller);

  function findEvent(id: number): StoredEvent {
    const event = events.get(id);
    if (event) return event;
    throw new MusterError('NOT_FOUND', `There is no event ${id}.`);
  }

  function waitingIn(name?: string): StoredEvent[] {
    const records = name === undefined ? store.list() : [store.get(name)];
    return records.flatMap((record) => events.waiting(record.name)).sort((a, b) => a.id - b.id);
  }

  function listRoutes(): Route[] {
    if (routes.fault) throw new MusterError('STORAGE_FAILED', routes.fault);
    return routes.list();
  }

  return {
    'watcher.create': userOnly(
      parts,
      'set up a watcher',
    )(async ({ name, secret, start, ...source }, request) => {
      watchers.create(name, source, secret, messageIdOf(request).replace('m-', 'w-'));
      try {
        if (start) await watchers.resume(name);
      } catch (error) {
        await watchers.remove(name, true);
        throw error;
      }
      return watchers.view(name);
    }),

    'watcher.set': userOnly(
      parts,
      'change a watcher',
    )(async ({ name, secret, settings }) => {
      const { source } = store.get(name);
      await watchers.change(name, parseSource({ ...source, ...settings, type: source.type }), secret);
      return watchers.view(name);
    }),

    'watcher.start': userOnly(
      parts,
      'start a watcher',
    )(async ({ name }) => {
      await watchers.resume(name);
      return watchers.view(name);
    }),

    'watcher.stop': userOnly(
      parts,
      'stop a watcher',
    )(async ({ name }) => {
      await watchers.stop(name);
      return watchers.view(name);
    }),

    'watcher.remove': userOnly(parts, 'remove a watcher')(({ name, force }) => watchers.remove(name, force)),

    'watcher.list': () => store.list().map(({ name }) => watchers.view(name)),

    'watcher.status': async ({ name }, request) => {
      const hidesUnlisted = await isAgent(request);
      const watcher = watchers.view(name);
      const latest = events.latest(watcher.name, RECENT_EVENTS);
      return { ...watcher, events: (hidesUnlisted ? latest.filter(isRouted) : latest).map(eventView) };
    },

    'watcher.source': userOnly(parts, "read a watcher's settings")(({ name }) => store.get(name).source),

    'watcher.token': userOnly(
      parts,
      "read a watcher's token",
    )(({ name }) => {
      const record = store.get(name);
      const token = record.source.type === 'webhook' && store.secret(record.name);
      if (token) return token;
      throw new MusterError('INVALID_OPERATION', `"${name}" has no token. Only a webhook has one.`);
    }),

    'watcher.test': userOnly(
      parts,
      'test a watcher',
    )((input) => {
      const { name, source } = store.get(input.name);
      const { sender, alias } = (input.sender === undefined
        ? (source.type === 'ntfy' && topicSender(name, source)) || events.latest(name, 1)[0]
        : { sender: input.sender, alias: undefined }) ?? { sender: 'test@synthetic.local', alias: undefined };
      const subject = 'A test from "muster watcher test". It needs no action.';
      const arrival = { key: randomUUID(), sender, alias, subject, body: '' };
      const event = eventFrom(name, source.type, arrival);
      const { route, heldBecause } = router.decide(event);
      const id = input.deliver ? watchers.intake(name).store(arrival).id : 0;
      const notice = noticeLine({ ...event, ...(route && queuedBy(route)), id });
      return { sender, route, heldBecause, notice };
    }),

    'watcher.event': async ({ id }, request) => {
      if (!isRouted(findEvent(id)))
        await refuseAgent(parts, request.caller, 'read an event that was not routed');
      const event = findEvent(id);
      return { ...eventView(event), body: events.body(id) ?? event.excerpt };
    },

    'watcher.waiting': userOnly(
      parts,
      'read events that were not routed',
    )(({ name }) => waitingIn(name).map(eventView)),

    'watcher.settle': userOnly(
      parts,
      'pass on or dismiss an event',
    )(({ ids, conductor }) => {
      const chosen = ids.map(findEvent);
      const gone = chosen.find((event) => isRouted(event) && event.conductor !== conductor);
      if (gone)
        throw new MusterError('INVALID_OPERATION', `Event ${gone.id} has already gone to ${gone.conductor}.`);
      router.settle(
        chosen.filter((event) => !isRouted(event)),
        conductor,
      );
      watchers.review();
    }),

    'watcher.routes': async (_, request) => ({
      file: routes.path,
      routes: (await isAgent(request)) ? listRoutes().map(withoutTopic) : listRoutes(),
    }),

    'watcher.route': userOnly(
      parts,
      'change a route',
    )(({ sender, ...entry }) => {
      if (/\*/.test(sender.replace(/^\*@(?=.)/, '')))
        throw new MusterError('INVALID_INPUT', 'A route names one sender, or a whole domain as *@DOMAIN.');
      const before = waitingIn().length;
      router.addRoute(sender, entry);
      watchers.review();
      return { released: before - waitingIn().length };
    }),

    'watcher.unroute': userOnly(
      parts,
      'change a route',
    )(({ sender }) => {
      if (!listRoutes().some((route) => route.sender === sender))
        throw new MusterError(
          'NOT_FOUND',
          `There is no route for "${sender}". "muster watcher routes" shows them.`,
        );
      routes.edit([[sender, undefined]]);
      watchers.review();
    }),

    'watcher.importRoutes': userOnly(
      parts,
      'change a route',
    )(({ path }) => {
      const known = new Set(listRoutes().map(({ sender }) => sender));
      const found = readUserFile(expandHome(path), parseImportedRoutes);
      const added = found.filter(({ sender }) => !known.has(sender));
      routes.edit(added.map((route) => [route.sender, route]));
      watchers.review();
      return { added, kept: found.length - added.length };
    }),

    'watcher.installSkill': async () =>
      (await import('../../automation/watchers/skill.ts')).installSkill(parts),
  };
}
