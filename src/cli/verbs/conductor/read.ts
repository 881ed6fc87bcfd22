import type { Conductor } from '../../../shared/conductor.ts';
import { STATUS_OF_STATE, statusLine } from '../../../shared/session.ts';
import { table } from '../../output/table.ts';
import { shortPath } from '../../output/text.ts';
import { type Context, type Report, verb } from '../../verb.ts';

export const nameArgument = { help: "the conductor's name", names: 'conductor' } as const;

/** With agent-deck's fields. */
export function conductorJson(conductor: Conductor): object {
  const { name, description, session, folder, heartbeatMs, mayApprove, isPaused, asksFirst } = conductor;
  return {
    name,
    agent: session.tool,
    profile: session.profile,
    description,
    dir: folder,
    session_id: session.id,
    session_registered: true,
    running: !!session.terminalId,
    status: STATUS_OF_STATE[session.state],
    state: session.state,
    account: session.account,
    paused: isPaused,
    heartbeat: heartbeatMs > 0,
    heartbeat_enabled: heartbeatMs > 0,
    heartbeat_interval: heartbeatMs / 60_000,
    may_approve: mayApprove,
    asks_first: asksFirst,
    created_at: new Date(session.createdAt).toISOString(),
    last_activity_at: new Date(session.since).toISOString(),
  };
}

/** Those of the profile that was named, or else of all. */
export async function findConductors(
  { call, callIn, profile }: Context,
  name?: string,
): Promise<Conductor[]> {
  const profiles = profile
    ? [profile]
    : (await call('profile.list', {})).flatMap((one) => (one.error ? [] : one.name));
  const all = (await Promise.all(profiles.map((one) => callIn(one)('conductor.list', {})))).flat();
  const named = all.filter((conductor) => conductor.name === (name ?? conductor.name));
  // The engine words the refusal.
  return name === undefined || named.length > 0 ? named : call('conductor.list', { name });
}

const stateOf = ({ isPaused, session }: Conductor): string =>
  isPaused ? 'paused' : session.hasStarted ? session.state : 'not started';

function report(conductors: Conductor[], text: () => string): Report {
  return {
    json: () => ({ enabled: true, conductors: conductors.map(conductorJson) }),
    text: () =>
      conductors.length > 0 ? text() : 'No conductors. Make one with "muster conductor setup NAME".',
    quiet: conductors.map(({ name }) => name).join('\n'),
  };
}

export const listConductors = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the conductors of every profile',
  quiet: 'their names',
  flags: { profile: { value: 'profile', help: 'only those of this profile' } },
  examples: ['muster conductor list'],
  async run({ profile }, context) {
    const conductors = await findConductors({ ...context, profile: profile ?? context.profile });
    const rows = conductors.map((one) => [
      one.name,
      one.session.tool,
      one.session.profile,
      stateOf(one),
      one.description ?? '',
    ]);
    return report(conductors, () =>
      table(rows, { header: ['NAME', 'AGENT', 'PROFILE', 'STATE', 'DESCRIPTION'] }),
    );
  },
});

function details(conductor: Conductor): string {
  const { name, description, session, folder, heartbeatMs, mayApprove } = conductor;
  const rows = {
    Conductor: name,
    Description: description,
    State: [stateOf(conductor), statusLine(session)].filter(Boolean).join(': '),
    Session: `${session.title} (${session.id})`,
    Agent: session.tool,
    Account: session.account,
    Profile: session.profile,
    Folder: shortPath(folder),
    Heartbeat: heartbeatMs ? `every ${heartbeatMs / 60_000} min` : 'off',
    'May approve': mayApprove ? 'yes' : 'no',
  };
  return table(Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

export const conductorStatus = verb({
  name: 'status',
  summary: 'Show how one conductor is doing, or all',
  arguments: { name: { ...nameArgument, optional: true } },
  examples: ['muster conductor status ops'],
  async run({ name }, context) {
    const conductors = await findConductors(context, name);
    return report(conductors, () => conductors.map(details).join('\n\n'));
  },
});
