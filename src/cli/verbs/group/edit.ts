import { MusterError } from '../../../shared/errors.ts';
import { joinGroup } from '../../../shared/group.ts';
import { count, wholeNumber } from '../../../shared/numbers.ts';
import { folderRef, groupArgument } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { groupJson } from './group-json.ts';

const defaultPathFlag = { value: 'folder', help: 'the folder that its new sessions start in' };

const maxConcurrentFlag = {
  value: 'number',
  help: 'how many of its agents may work at once before new ones queue; 0, the default, is no cap',
};

export const createGroup = verb({
  name: 'create',
  summary: 'Create a group',
  arguments: { group: groupArgument },
  flags: {
    parent: { value: 'group', help: 'the group to put it in' },
    defaultPath: defaultPathFlag,
    maxConcurrent: maxConcurrentFlag,
  },
  examples: [
    'muster group create backend',
    'muster group create api --parent backend --default-path ~/code/api',
  ],
  async run(input, { call }) {
    const parent = input.parent ? await call('group.get', { group: input.parent }) : undefined;
    const group = await call('group.create', {
      group: joinGroup(parent?.path ?? '', input.group),
      defaultPath: folderRef(input.defaultPath),
      maxConcurrent: wholeNumber('--max-concurrent', input.maxConcurrent),
    });
    return done(`Created group ${group.path}.`, groupJson(group));
  },
});

export const updateGroup = verb({
  name: 'update',
  summary: "Change a group's folder or cap",
  arguments: { group: groupArgument },
  flags: {
    defaultPath: defaultPathFlag,
    clearDefaultPath: { help: 'forget that folder' },
    maxConcurrent: maxConcurrentFlag,
  },
  examples: ['muster group update backend --default-path ~/code/api'],
  async run({ group, defaultPath, clearDefaultPath, maxConcurrent }, { call }) {
    if (clearDefaultPath ? defaultPath !== undefined : (defaultPath ?? maxConcurrent) === undefined) {
      throw new MusterError(
        'INVALID_INPUT',
        'Give --max-concurrent, or either --default-path or --clear-default-path.',
      );
    }
    const updated = await call('group.update', {
      group,
      defaultPath: clearDefaultPath ? null : folderRef(defaultPath),
      maxConcurrent: wholeNumber('--max-concurrent', maxConcurrent),
    });
    return done(`Updated group ${updated.path}.`, groupJson(updated));
  },
});

export const renameGroup = verb({
  name: 'rename',
  summary: 'Give a group another name',
  details: 'Its sessions and the groups below it follow.',
  arguments: { group: groupArgument, name: { help: 'the new name, without the groups above' } },
  examples: ['muster group rename backend/api gateway'],
  async run({ group, name }, { call }) {
    const renamed = await call('group.rename', { group, name });
    return done(`Renamed group ${group} to ${renamed.path}.`, groupJson(renamed));
  },
});

export const deleteGroup = verb({
  name: 'delete',
  aliases: ['rm', 'remove'],
  summary: 'Delete a group',
  details: 'No session is removed. A group with sessions in or below it is refused without --force.',
  arguments: { group: groupArgument },
  flags: { force: { short: 'f', help: 'move its sessions to the group above, or to the default one' } },
  examples: ['muster group delete backend --force'],
  async run({ group, force }, { call }) {
    const { path, movedSessions, movedTo } = await call('group.delete', { group, force });
    const moved = movedSessions > 0 ? ` Moved ${count(movedSessions, 'session')} to ${movedTo}.` : '';
    return done(`Deleted group ${path}.${moved}`, { path, sessions_moved: movedSessions, moved_to: movedTo });
  },
});
