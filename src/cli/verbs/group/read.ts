import { groupName, isWithinGroup, parentGroup, type Group } from '../../../shared/group.ts';
import type { Session } from '../../../shared/session.ts';
import { groupArgument } from '../../inputs.ts';
import { sessionJson, statusCounts } from '../../output/session-json.ts';
import { countsLine, sessionTable } from '../../output/session-text.ts';
import { fieldTable, table } from '../../output/table.ts';
import { shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { groupJson } from './group-json.ts';

const within = (sessions: Session[], { path }: Group): Session[] =>
  sessions.filter(({ group }) => isWithinGroup(group, path));

/** Counts include the groups below. */
function treeJson(group: Group, groups: Group[], sessions: Session[]): Record<string, unknown> {
  const members = within(sessions, group);
  const { total, ...status } = statusCounts(members);
  const children = groups.filter(({ path }) => parentGroup(path) === group.path);
  return {
    ...groupJson(group),
    session_count: total,
    status,
    children: children.map((child) => treeJson(child, groups, members)),
  };
}

function row(group: Group, sessions: Session[]): string[] {
  const members = within(sessions, group);
  const indent = '  '.repeat(group.path.split('/').length - 1);
  return [
    indent + groupName(group.path),
    String(members.length),
    members.length > 0 ? countsLine(members) : '',
  ];
}

export const listGroups = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the groups as a tree',
  details: "A group's counts include the groups below it.",
  quiet: 'their paths',
  examples: ['muster group list'],
  async run(_, { call }) {
    const [groups, sessions] = await Promise.all([call('group.list', {}), call('session.list', {})]);
    const top = groups.filter(({ path }) => parentGroup(path) === '');
    return {
      json: () => ({
        groups: top.map((group) => treeJson(group, groups, sessions)),
        total_groups: groups.length,
        total_sessions: sessions.length,
      }),
      text: () =>
        groups.length > 0
          ? table(
              groups.map((group) => row(group, sessions)),
              { header: ['GROUP', 'SESSIONS', 'STATUS'] },
            )
          : 'No groups. Make one with "muster group create".',
      quiet: groups.map(({ path }) => path).join('\n'),
    };
  },
});

export const showGroup = verb({
  name: 'show',
  summary: 'Show a group and the sessions in and below it',
  arguments: { group: groupArgument },
  quiet: "the sessions' ids",
  examples: ['muster group show backend'],
  async run(input, { call }) {
    const [group, groups, sessions] = await Promise.all([
      call('group.get', { group: input.group }),
      call('group.list', {}),
      call('session.list', {}),
    ]);
    const members = within(sessions, group);
    const fields = {
      Group: group.path,
      Folder: group.defaultPath && shortPath(group.defaultPath),
      Status: countsLine(members),
    };
    return {
      json: () => ({
        success: true,
        ...treeJson(group, groups, members),
        sessions: members.map(sessionJson),
      }),
      text: () => fieldTable(fields) + (members.length > 0 ? `\n\n${sessionTable(members)}` : ''),
      quiet: members.map(({ id }) => id).join('\n'),
    };
  },
});
