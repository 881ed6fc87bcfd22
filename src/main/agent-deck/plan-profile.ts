import type { Group } from '../../shared/group.ts';
import { isTable, valueAt } from '../../shared/config.ts';
import { withGroup } from '../registry/groups.ts';
import type { RegistryData, SessionRecord } from '../registry/records.ts';
import { conductorRecord } from './conductors.ts';
import type { Ledger } from './ledger.ts';
import { type IsLive, liveSessions } from './live.ts';
import { Remarks } from './remarks.ts';
import type { DeckProfile, Instance } from './rows.ts';
import { groupPathOf, objectionTo, recordOf, type SessionSource, titleOf } from './sessions.ts';
import { deckPath } from './settings.ts';

const MAX_CAP = 1000;

export interface ProfilePlan {
  groups: Group[];
  sessions: { record: SessionRecord; row: Instance }[];
  /** Sessions of an earlier import, untouched since, that have gone on to another conversation in agent-deck. */
  moved: Pick<SessionRecord, 'id' | 'conversation' | 'agentDeck'>[];
  earlierSessions: number;
}

export interface Target {
  ledger: Ledger;
  /** What the profile holds now. */
  data: RegistryData;
  /** The ids of the sessions in all profiles. Processes are told apart by them. */
  takenIds: Set<string>;
  /** Those of the conductors in all profiles, in lower case. */
  conductorNames: Set<string>;
}

export const isUntouched = ({ hasStarted, queued, conversation, agentDeck }: SessionRecord): boolean =>
  !hasStarted && !queued && conversation?.id === agentDeck?.conversationId;

function newGroups({ groups }: DeckProfile, source: SessionSource, { ledger, data }: Target): Group[] {
  const declared = Object.entries(valueAt(source.deck.config, ['groups']) ?? {}).flatMap(([path, table]) =>
    isTable(table) && table.create === true ? { path: groupPathOf(path), collapsed: false } : [],
  );
  const stored = groups.map(({ path, expanded, default_path, max_concurrent }) => ({
    path: groupPathOf(path),
    collapsed: !expanded,
    defaultPath: deckPath(default_path, source.env) || undefined,
    maxConcurrent: max_concurrent > 0 ? Math.min(max_concurrent, MAX_CAP) : undefined,
  }));
  const seen = new Set(data.groups.map(({ path }) => path));
  const depthOf = ({ path }: Group): number => path.split('/').length;
  return [...stored, ...declared]
    .filter(({ path }) => ledger.claim('group', source.profile, path) && !seen.has(path) && seen.add(path))
    .sort((a, b) => depthOf(a) - depthOf(b));
}

/** Gives each its parent, unless that is not here or would make a circle. */
function linkParents(
  plan: ProfilePlan,
  known: Map<string, SessionRecord>,
  lose: (row: Instance) => void,
): void {
  const byId = new Map([...known.values()].map((session) => [session.id, session]));
  for (const { record, row } of plan.sessions.filter(({ row: { parent_session_id } }) => parent_session_id)) {
    const parent = known.get(row.parent_session_id);
    let above = parent;
    while (above && above !== record) above = byId.get(above.parentId ?? '');
    if (parent && !above) record.parentId = parent.id;
    else lose(row);
  }
}

export async function planProfile(
  profile: DeckProfile,
  source: SessionSource,
  target: Target,
): Promise<ProfilePlan> {
  const { remarks, env, deck } = source;
  const { ledger, data, takenIds } = target;
  const plan: ProfilePlan = {
    groups: newGroups(profile, source, target),
    sessions: [],
    moved: [],
    earlierSessions: 0,
  };
  const inProfile = (name: string): string => (deck.profiles.length > 1 ? `${name} (${profile.name})` : name);
  const known = new Map(data.sessions.flatMap((one) => (one.agentDeck ? [[one.agentDeck.id, one]] : [])));
  const holders = new Map(
    data.sessions.flatMap((one) => (one.conversation ? [[one.conversation.id, one]] : [])),
  );
  const servers = new Map<string, IsLive>();

  for (const row of profile.instances) {
    const subject = inProfile(titleOf(row));
    const earlier = known.get(row.id);
    const clash =
      row.conductor && target.conductorNames.has(row.conductor.name.toLowerCase())
        ? 'Muster has a conductor of that name.'
        : undefined;
    const objection = !earlier && !ledger.has('session', profile.name, row.id) && (clash ?? objectionTo(row));
    if (objection) {
      remarks.leave(subject, objection);
      continue;
    }
    if (!ledger.claim('session', profile.name, row.id) || earlier) {
      plan.earlierSessions++;
      if (!earlier || row.conductor || !isUntouched(earlier)) continue;
      const { conversation, agentDeck, tool } = await recordOf(row, subject, {
        ...source,
        remarks: new Remarks(),
      });
      if (tool !== earlier.tool || !conversation || conversation.id === earlier.conversation?.id) continue;
      plan.moved.push({ id: earlier.id, conversation, agentDeck });
      remarks.note(subject, 'Now in another conversation, as in agent-deck.');
      continue;
    }
    const record = await (row.conductor
      ? conductorRecord(row, row.conductor, source)
      : recordOf(row, subject, source));
    const holder = holders.get(record.conversation?.id ?? '');
    if (holder && !holder.agentDeck) {
      remarks.leave(subject, 'Sessions whose conversation is already in Muster.');
      known.set(row.id, holder);
      continue;
    }
    for (let number = 2; takenIds.has(record.id); number++) record.id = `${row.id}-${number}`;
    takenIds.add(record.id);
    known.set(row.id, record);
    plan.sessions.push({ record, row });

    const { agentDeck: origin } = record;
    if (!origin) continue;
    // A server that cannot be asked is asked again at the start, which then says so.
    const isLive =
      servers.get(origin.tmuxSocket) ?? (await liveSessions(origin.tmuxSocket, env).catch(() => () => false));
    servers.set(origin.tmuxSocket, isLive);
    if (isLive(origin) && record.conversation)
      remarks.note(subject, 'Still running in agent-deck. Muster resumes it only once it is stopped there.');
  }

  linkParents(plan, known, (row) =>
    remarks.leave(inProfile(titleOf(row)), 'A session’s link to a parent that is not here.'),
  );
  for (const { path } of plan.groups.filter(({ maxConcurrent }) => maxConcurrent === 1))
    remarks.note(
      inProfile(path),
      'As in agent-deck, one agent of this group works at a time. "Limit agents at work…" changes that.',
    );
  // With those that only a session or a group below them implies.
  return { ...plan, groups: withPlan(data, plan).groups.filter((group) => !data.groups.includes(group)) };
}

/** The profile's groups and sessions with the plan carried out. */
export function withPlan(data: RegistryData, plan: ProfilePlan): Pick<RegistryData, 'groups' | 'sessions'> {
  const records = plan.sessions.map(({ record }) => record);
  const paths = new Set([...plan.groups.map(({ path }) => path), ...records.map(({ group }) => group)]);
  const added = new Map(plan.groups.map((group) => [group.path, group]));
  const moved = new Map(plan.moved.map((changes) => [changes.id, changes]));
  return {
    groups: [...paths].reduce(withGroup, data.groups).map((group) => added.get(group.path) ?? group),
    sessions: [
      ...data.sessions.map((one) =>
        moved.has(one.id) && isUntouched(one) ? { ...one, ...moved.get(one.id) } : one,
      ),
      ...records,
    ],
  };
}
