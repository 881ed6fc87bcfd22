import { MusterError } from '../../../shared/errors.ts';
import { shell } from '../../agents/shell/shell.ts';
import { findTool } from '../../agents/tools.ts';
import { lastReply } from '../../agents/transcript/last-turn.ts';
import { findSession } from '../../registry/find-session.ts';
import { runningTool } from '../../sessions/guest.ts';
import { readKeptOutput } from '../../sessions/kept-output.ts';
import { stateOf } from '../../sessions/session-view.ts';
import type { Status } from '../../sessions/status.ts';
import type { EngineParts, Handlers } from './handler.ts';

type Query = 'list' | 'states' | 'get' | 'paneText' | 'lastReply' | 'explain' | 'watch';

function decidedBy(status: Status | undefined): string {
  if (!status) return 'It was never started.';
  if (status.phase === 'ended') return 'Its program is not running.';
  if (status.reportsPhase)
    return "The agent's own status reports decide; hooks and the screen add what it asks and says.";
  if (status.hasHooks) return "The agent's hooks decide, and the screen rules cover what fires no hook.";
  return status.trail.at(-1)?.source === 'screen'
    ? 'The screen rules decide.'
    : 'Only its process is followed.';
}

export function sessionQueries(parts: EngineParts): Handlers<`session.${Query}`> {
  const { registry, lifecycle, statuses, config, view } = parts;
  return {
    'session.list': ({ archived }) =>
      registry.data.sessions.filter(({ archivedAt }) => archived || !archivedAt).map(({ id }) => view(id)),

    'session.states': () =>
      registry.data.sessions
        .filter(({ archivedAt }) => !archivedAt)
        .map((one) => stateOf(one, statuses.get(one.id))),

    'session.get': ({ session }) => view(findSession(registry, session).id),

    'session.paneText': ({ session, colors }) =>
      lifecycle.exclusively(findSession(registry, session).id, async ({ id, launch }) => {
        const host = launch && (await parts.hosts.get(launch.host));
        const text = host
          ? await host.text(launch.terminalId, { colors })
          : readKeptOutput(parts, id, colors);
        return { session: view(id), text };
      }),

    'session.lastReply': async ({ session: name }) => {
      const record = findSession(registry, name);
      const { id, title, conversation, forkedFrom } = record;
      const conversations = findTool(config.current, runningTool(record))?.conversations;
      const source = conversation?.hasHistory ? conversation : (forkedFrom?.conversation ?? conversation);
      const transcript = source && (await conversations?.open(source));
      const written = transcript && (await lastReply(transcript));
      // A hook can tell of a reply before the transcript does.
      const told = statuses.lastReply(id);
      const reply = told && told.at >= (written?.at ?? 0) && told.text ? told : written;
      if (reply) return { session: view(id), ...reply };
      const cause =
        runningTool(record) === shell.name
          ? 'is a shell or a plain command, which has no replies'
          : 'has not replied yet';
      throw new MusterError('INVALID_OPERATION', `"${title}" ${cause}. To see its terminal, pass --pane.`);
    },

    'session.explain': ({ session }) => {
      const { id } = findSession(registry, session);
      const status = statuses.get(id);
      return { session: view(id), decidedBy: decidedBy(status), steps: status?.trail ?? [] };
    },

    'session.watch': ({ sessionId }) => statuses.watch(sessionId),
  };
}
