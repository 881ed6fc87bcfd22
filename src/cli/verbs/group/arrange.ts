import { MusterError } from '../../../shared/errors.ts';
import { parentGroup } from '../../../shared/group.ts';
import { groupArgument, sessionArgument, sessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { groupJson } from './group-json.ts';

export const moveSession = verb({
  name: 'move',
  aliases: ['mv'],
  summary: 'Move a session to a group',
  arguments: {
    session: sessionArgument,
    group: { help: `${groupArgument.help}; "" or root is the default group` },
  },
  examples: ['muster group move api backend', 'muster group move api root'],
  async run({ session, group }, { call }) {
    const moved = await call('session.move', { session: sessionRef(session), group });
    return done(`Moved "${moved.title}" to ${moved.group}.`, sessionJson(moved));
  },
});

export const changeGroup = verb({
  name: 'change',
  summary: 'Move a group into another, or to the top',
  arguments: {
    group: groupArgument,
    destination: { help: 'the group to put it in; by default, or with root, the top', optional: true },
  },
  examples: ['muster group change api backend', 'muster group change backend/api'],
  async run({ group, destination = '' }, { call }) {
    const moved = await call('group.move', { group, parent: destination });
    return done(`Moved group ${group} to ${moved.path}.`, groupJson(moved));
  },
});

export const reorderGroup = verb({
  name: 'reorder',
  summary: 'Move a group among those beside it',
  arguments: { group: groupArgument },
  flags: {
    up: { short: 'u', help: 'one place up' },
    down: { short: 'd', help: 'one place down' },
    position: { value: 'n', help: 'to this place, counted from 0' },
  },
  examples: ['muster group reorder backend --up', 'muster group reorder backend --position 0'],
  async run({ group, up, down, position }, { call }) {
    const isOneMove = [up, down, position].filter((given) => given !== undefined).length === 1;
    if (!isOneMove || !/^\d+$/.test(position ?? '0')) {
      throw new MusterError('INVALID_INPUT', 'Give one of --up, --down, or --position with a number from 0.');
    }
    const [found, groups] = await Promise.all([call('group.get', { group }), call('group.list', {})]);
    const parent = parentGroup(found.path);
    const siblings = groups.filter(({ path }) => parentGroup(path) === parent);
    const from = siblings.findIndex(({ path }) => path === found.path);
    const wanted = position === undefined ? from + (up ? -1 : 1) : Number(position);
    const to = Math.max(0, Math.min(wanted, siblings.length - 1));
    const moved = await call('group.move', { group: found.path, parent, position: to });
    return done(`Group ${moved.path} is at position ${to}.`, {
      ...groupJson(moved),
      from_position: from,
      to_position: to,
    });
  },
});
