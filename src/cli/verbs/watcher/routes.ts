import { count } from '../../../shared/numbers.ts';
import { folderRef } from '../../inputs.ts';
import { fieldTable, table } from '../../output/table.ts';
import { done, plain, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { nameArgument } from './report.ts';

const sender = { help: 'a sender, or *@DOMAIN' } as const;

export const listRoutes = verb({
  name: 'routes',
  summary: 'List the senders that reach a conductor',
  examples: ['muster watcher routes'],
  async run(_, { call }) {
    const { file, routes } = await call('watcher.routes', {});
    const rows = routes.map((route) => [
      route.sender,
      route.conductor || '(the inbox)',
      route.group,
      route.name,
    ]);
    return {
      json: () => Object.fromEntries(routes.map(({ sender: key, ...entry }) => [key, entry])),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['SENDER', 'CONDUCTOR', 'GROUP', 'NAME'] })
          : plain(
              `No routes. Add one with "muster watcher route SENDER CONDUCTOR", or in ${shortPath(file)}.`,
            ),
    };
  },
});

export const route = verb({
  name: 'route',
  summary: "Send a sender's events to a conductor, those that wait too",
  arguments: { sender, conductor: { help: "the conductor's name", names: 'conductor' } },
  flags: {
    group: { short: 'g', value: 'group', help: 'the group that the conductor is told to work in' },
    name: { value: 'label', help: 'what the conductor is told to call the sender' },
  },
  examples: ["muster watcher route '*@example.com' ops --group clients/example"],
  async run(input, { call }) {
    const { released } = await call('watcher.route', input);
    const also = released > 0 ? ` Passed on ${count(released, 'waiting event')}.` : '';
    return done(`Events from ${input.sender} go to ${input.conductor}.${also}`, {
      sender: input.sender,
      conductor: input.conductor,
      released,
    });
  },
});

export const unroute = verb({
  name: 'unroute',
  summary: 'Remove a route',
  arguments: { sender },
  examples: ["muster watcher unroute '*@example.com'"],
  async run(input, { call }) {
    await call('watcher.unroute', { sender: input.sender });
    return done(`Removed the route for ${input.sender}.`, { sender: input.sender });
  },
});

export const importRoutes = verb({
  name: 'import',
  summary: 'Add the routes of a clients.json, or of a channels.json of Slack channels',
  arguments: { file: { help: 'the file' } },
  examples: ['muster watcher import channels.json'],
  async run({ file }, { call }) {
    const { added, kept } = await call('watcher.importRoutes', { path: folderRef(file) ?? file });
    const also = kept > 0 ? ` Kept the route that ${count(kept, 'sender')} already had.` : '';
    return done(`Added ${count(added.length, 'route')}.${also}`, { added, kept });
  },
});

export const test = verb({
  name: 'test',
  summary: 'Show where an event would go',
  arguments: nameArgument,
  flags: {
    sender: { value: 'sender', help: "its sender; by default, that of the watcher's last event" },
    deliver: { help: 'really send a test event there' },
  },
  examples: ['muster watcher test repo --sender octocat@github.com --deliver'],
  async run(input, { call }) {
    const { sender: from, route: match, heldBecause, notice } = await call('watcher.test', input);
    const conductor = heldBecause ? '' : match?.conductor;
    return {
      json: () => ({
        sender: from,
        match: match?.sender ?? null,
        routed_to: conductor,
        group: match?.group,
        held_because: heldBecause,
        sent: !!input.deliver,
      }),
      text: () =>
        fieldTable({
          Sender: from,
          Match: match?.sender ?? 'none',
          [input.deliver ? 'Sent to' : 'Would go to']: conductor || `the inbox, as ${heldBecause}`,
          Notice: conductor ? notice : undefined,
        }),
    };
  },
});
