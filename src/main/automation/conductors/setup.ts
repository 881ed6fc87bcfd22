import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Conductor, CONDUCTOR_GROUP, conductorTitle } from '../../../shared/conductor.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { chooseTool, requireNamedAgent, requireTool } from '../../agents/tools.ts';
import { requireAccount } from '../../config/accounts.ts';
import { withGroup } from '../../registry/groups.ts';
import { isLive, type SessionRecord } from '../../registry/records.ts';
import { requireCanAskFirst } from '../../sessions/ask-first.ts';
import { dropSession, forgetSession, unlistSession } from '../../sessions/drop-session.ts';
import { readEnvFile } from '../../sessions/env-file.ts';
import { freeTitle, identity } from '../../sessions/new-session.ts';
import type { Services } from '../../sessions/services.ts';
import { expandHome } from '../../system/files.ts';
import type { Conductors } from './conductors.ts';
import { refOf } from './event.ts';
import {
  conductorFolder,
  furnishFolder,
  INSTRUCTIONS_FILE,
  POLICY_FILE,
  readGivenFile,
  replaceFile,
  setFolderAside,
} from './folder.ts';

type Input = ParsedInput<'conductor.setup'>;

/** On macOS, names that differ in case alone would share a folder. */
function refuseTakenName(profiles: Services[], own: Services, name: string): void {
  for (const { registry, profile } of profiles) {
    const taken = registry.data.sessions.find(
      ({ conductor }) => conductor?.name.toLowerCase() === name.toLowerCase(),
    )?.conductor?.name;
    if (taken && (taken !== name || profile !== own.profile))
      throw new MusterError('ALREADY_EXISTS', `The profile ${profile} already has the conductor "${taken}".`);
  }
}

/** Its record with the input laid over it, checked. */
function recordFor(services: Services, before: SessionRecord | undefined, input: Input): SessionRecord {
  const config = services.config.current;
  const { name } = input;
  const tool = input.agent ?? before?.tool ?? chooseTool(config).tool;
  requireNamedAgent(config, tool);
  requireCanAskFirst(config, tool);
  if (before && tool !== before.tool && isLive(before)) {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${name}" is running, so its agent is fixed. Stop it first, with "muster conductor teardown ${name}".`,
    );
  }
  if (input.account) requireAccount(config, requireTool(config, tool), input.account);
  if (input.envFile) readEnvFile(expandHome(input.envFile));
  const kept =
    before && tool !== before.tool
      ? {
          ...before,
          conversation: undefined,
          command: undefined,
          extraArgs: undefined,
          model: undefined,
          account: undefined,
        }
      : before;
  if (input.account && kept?.conversation?.hasHistory && input.account !== kept.account) {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${name}" has a conversation. Take it along with "muster session switch-account ${kept.id} ${input.account}".`,
    );
  }
  return {
    ...(kept ?? {
      ...identity(),
      title: freeTitle(services, conductorTitle(name)),
      path: conductorFolder(services.paths, name),
      group: CONDUCTOR_GROUP,
    }),
    tool,
    model: (input.model ?? kept?.model) || undefined,
    account: input.account ?? kept?.account,
    env: input.env ? { ...kept?.env, ...input.env } : kept?.env,
    envFile: input.envFile ?? kept?.envFile,
    conductor: {
      ...kept?.conductor,
      name,
      description: (input.description ?? kept?.conductor?.description) || undefined,
      hasHeartbeat: input.heartbeat ?? kept?.conductor?.hasHeartbeat,
    },
  };
}

const howItRuns = ({ model, account, env, envFile }: SessionRecord): unknown => [
  model,
  account,
  env,
  envFile,
];

/** Resolves to whether it was there before. A setup that a crash cuts short can be run again. */
export async function setUp(conductors: Conductors, profiles: Services[], input: Input): Promise<boolean> {
  const { parts, timeline } = conductors.automations;
  const { registry, lifecycle } = parts;
  const { name, callerEnv } = input;
  const current = (): SessionRecord | undefined => registry.session(conductors.find(name)?.sessionId ?? '');
  refuseTakenName(profiles, parts, name);
  const before = current();
  const draft = recordFor(parts, before, input);
  const given = Object.entries({
    [INSTRUCTIONS_FILE]: input.instructionsFile ? readGivenFile(input.instructionsFile) : input.instructions,
    [POLICY_FILE]: input.policyFile ? readGivenFile(input.policyFile) : input.policy,
  }).flatMap(([file, text]) => (text === undefined ? [] : { path: join(draft.path, file), text }));
  for (const { path, text } of given) replaceFile(path, text);
  furnishFolder(draft.path, name, requireTool(parts.config.current, draft.tool));
  // What cannot be started is not added.
  if (input.start) await lifecycle.plan(draft, { callerEnv });

  refuseTakenName(profiles, parts, name);
  const latest = current();
  const record = recordFor(parts, latest, input);
  if (latest) registry.changeSession(record.id, record);
  else {
    timeline.forget(refOf(input));
    registry.change({
      groups: withGroup(registry.data.groups, record.group),
      sessions: [...registry.data.sessions, record],
    });
  }
  await registry.saved();
  timeline.add(refOf(input), latest ? 'changed' : 'set_up', record.tool);
  if (input.mayApprove !== undefined) await grant(conductors, name, input.mayApprove);

  const session = record.id;
  const call = parts.callOnce();
  if (latest?.launch && (given.length > 0 || !isDeepStrictEqual(howItRuns(latest), howItRuns(record))))
    await call('session.restartAfterTurn', { session });
  if (input.start && !isLive(record)) await call('session.start', { session, callerEnv });
  if (input.start && record.conductor?.isPaused) await conductors.resume(name);
  return !!latest;
}

export function textsOf({ folder }: Conductor): { instructions: string; policy: string } {
  const read = (file: string): string =>
    existsSync(join(folder, file)) ? readGivenFile(join(folder, file)) : '';
  return { instructions: read(INSTRUCTIONS_FILE), policy: read(POLICY_FILE) };
}

export async function grant(conductors: Conductors, name: string, mayApprove: boolean): Promise<void> {
  if (conductors.get(name).mayApprove === mayApprove) return;
  const event = mayApprove ? 'granted' : 'revoked';
  await conductors.change(name, { mayApprove }, event, 'The right to approve requests for permission');
}

function forgetConductor(conductors: Conductors, name: string, sessionId: string): void {
  conductors.heartbeat.forget(sessionId);
  conductors.mail.drop(sessionId);
  conductors.automations.forget(refOf({ name }));
}

/** Resolves to where its folder is kept. */
export async function remove(conductors: Conductors, name: string): Promise<string | undefined> {
  const { parts } = conductors.automations;
  const { sessionId } = conductors.get(name);
  await parts.lifecycle.exclusively(sessionId, async (session) => {
    await parts.lifecycle.stop(session);
    dropSession(parts, sessionId);
  });
  await parts.registry.saved();
  forgetConductor(conductors, name, sessionId);
  return setFolderAside(parts.paths, name);
}

/** It is added there before it is removed here, so a crash loses nothing, and the move can be run again. */
export async function move(conductors: Conductors, name: string, target: Services): Promise<void> {
  const { parts } = conductors.automations;
  const { sessionId } = conductors.get(name);
  const refusal = (cause: string): MusterError => new MusterError('INVALID_OPERATION', `"${name}" ${cause}.`);
  if (target.profile === parts.profile) throw refusal(`is already in the profile ${target.profile}`);
  await parts.lifecycle.exclusively(sessionId, async (session) => {
    if (isLive(session)) throw refusal(`is running. Stop it first, with "muster conductor teardown ${name}"`);
    const unread = conductors.mail.waiting(sessionId);
    if (unread > 0) throw refusal(`has ${unread} unread messages. Let it run until it has read them`);
    const { groups, sessions } = target.registry.data;
    // The grant was for this profile's sessions.
    const moved = {
      ...session,
      parentId: undefined,
      conductor: { ...session.conductor, name, mayApprove: undefined },
    };
    target.registry.change({
      groups: withGroup(groups, session.group),
      sessions: [...sessions.filter(({ id }) => id !== sessionId), moved],
    });
    await target.registry.saved();
    unlistSession(parts, sessionId);
  });
  await parts.registry.saved();
  await forgetSession(parts, sessionId);
  forgetConductor(conductors, name, sessionId);
}
