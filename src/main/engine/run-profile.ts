import { setMaxListeners } from 'node:events';
import type { Call } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import type { Workspace } from '../../shared/workspace.ts';
import { Automations } from '../automation/automations.ts';
import { Chats } from '../automation/chat/chats.ts';
import { Conductors } from '../automation/conductors/conductors.ts';
import { Watchers } from '../automation/watchers/watchers.ts';
import { Goals } from '../automation/goals/goals.ts';
import { followUsageLimits } from '../extensions/accounts/usage-limits.ts';
import { recogniseGuests } from '../outside/guests.ts';
import { isLive } from '../registry/records.ts';
import { Recovery } from '../sessions/recovery.ts';
import { followDueRestarts } from '../sessions/restart.ts';
import { viewTerminal } from '../sessions/view-terminal.ts';
import { Radar } from '../worktrees/radar/radar.ts';
import { createDispatcher, type Dispatch } from './dispatcher.ts';
import type { ProfileApi } from './engine-api.ts';
import { agentDeckHandlers } from './handlers/agent-deck.ts';
import { accountHandlers } from './handlers/accounts.ts';
import { agentHandlers } from './handlers/agents.ts';
import { automationHandlers } from './handlers/automation.ts';
import { changeHandlers } from './handlers/changes.ts';
import { chatHandlers } from './handlers/chat.ts';
import { commentHandlers } from './handlers/comments.ts';
import { conductorHandlers } from './handlers/conductors.ts';
import { editHandlers } from './handlers/edits.ts';
import { configHandlers } from './handlers/config.ts';
import { type EngineControls, engineHandlers } from './handlers/engine.ts';
import { goalHandlers } from './handlers/goals.ts';
import { escalationHandlers } from './handlers/escalations.ts';
import { groupHandlers } from './handlers/groups.ts';
import type { EngineParts } from './handlers/handler.ts';
import { historyHandlers } from './handlers/history.ts';
import { improveHandlers } from './handlers/improve.ts';
import { mcpHandlers } from './handlers/mcp.ts';
import { inboxHandlers } from './handlers/inbox.ts';
import { messageHandlers } from './handlers/messages.ts';
import { overviewHandlers } from './handlers/overview.ts';
import { profileHandlers } from './handlers/profiles.ts';
import { remoteHandlers } from './handlers/remotes.ts';
import { scheduleHandlers } from './handlers/schedules.ts';
import { sessionChanges } from './handlers/session-changes.ts';
import { sessionInput } from './handlers/session-input.ts';
import { sessionQueries } from './handlers/session-queries.ts';
import { sessionSettings } from './handlers/session-settings.ts';
import { sharingHandlers } from './handlers/sharing.ts';
import { terminalFileHandlers } from './handlers/terminal-files.ts';
import { usageHandlers } from './handlers/usage.ts';
import { setupHandlers } from './handlers/setup.ts';
import { skillHandlers } from './handlers/skills.ts';
import { viewerHandlers } from './handlers/viewers.ts';
import { waitHandlers } from './handlers/waits.ts';
import { watcherHandlers } from './handlers/watchers.ts';
import { worktreeHandlers } from './handlers/worktrees.ts';
import { openParts, type SharedParts } from './parts.ts';
import { Publisher } from './publisher.ts';

/** The engine is crash-only, so closing need not wait for what is slow. */
const CLOSE_DEADLINE_MS = 8000;

const withinDeadline = (work: Promise<void>): Promise<void> =>
  Promise.race([work, new Promise<void>((resolve) => setTimeout(resolve, CLOSE_DEADLINE_MS).unref())]);

export interface RunningProfile extends ProfileApi {
  parts: EngineParts;
  goals: Goals;
  watchers: Watchers;
  dispatch: Dispatch;
  /** Resolves once the sessions' true states are known. */
  recovered: Promise<void>;
  workspace(): Workspace;
  hasWork(): boolean;
  /** For good, ahead of `close`, so that none starts a session while all are being stopped. */
  haltAutomations(): Promise<void>;
  /** Sessions run on. */
  close(): Promise<void>;
}

/** Opens one profile and looks after its sessions. Nothing built here knows of another profile's. */
export function runProfile(name: string, shared: SharedParts, controls: EngineControls): RunningProfile {
  const { log } = shared;
  const closer = new AbortController();
  const halter = new AbortController();
  setMaxListeners(0, closer.signal, halter.signal);
  const parts = openParts(name, shared, closer.signal);
  const { registry, lifecycle } = parts;
  const publisher = new Publisher(parts, controls.profiles);
  const guests = recogniseGuests(parts);
  const radar = new Radar(parts, parts.marks);
  const recovery = new Recovery(parts, lifecycle);
  const automations = new Automations({
    ...parts,
    closing: halter.signal,
    callOnce: (requestId) => ((operation, input) => dispatch(operation, input, { requestId })) as Call,
  });
  const conductors = new Conductors(automations);
  const goals = new Goals(automations, conductors);
  const watchers = new Watchers(automations, conductors);
  publisher.pushOn(automations.changed, { type: 'automation' });
  const recovered = recovery
    .run()
    .catch((err) => log.error({ err }, 'could not recover all sessions'))
    .then(() => {
      parts.mailbox.courier.start();
      followUsageLimits(parts, parts.marks, parts.mailbox);
      parts.startQueue.start();
      followDueRestarts(parts);
      automations.start();
      if (controls.desktop) radar.start();
    });

  const { dispatch: dispatchNow, drained } = createDispatcher(parts, {
    ...engineHandlers(parts, publisher, controls),
    ...profileHandlers(controls),
    ...configHandlers(parts),
    ...remoteHandlers(parts),
    ...sharingHandlers(parts),
    ...agentDeckHandlers(parts, controls),
    ...setupHandlers(parts),
    ...sessionChanges(parts),
    ...sessionQueries(parts),
    ...sessionInput(parts, conductors),
    ...sessionSettings(parts),
    ...groupHandlers(parts),
    ...editHandlers(parts),
    ...changeHandlers(parts, (push) => publisher.pushed.emit(push)),
    ...commentHandlers(parts, radar),
    ...agentHandlers(parts),
    ...mcpHandlers(parts),
    ...inboxHandlers(parts, automations),
    ...accountHandlers(parts),
    ...skillHandlers(parts),
    ...messageHandlers(parts),
    ...waitHandlers(parts),
    ...historyHandlers(parts, controls),
    ...viewerHandlers(parts),
    ...overviewHandlers(parts),
    ...terminalFileHandlers(parts),
    ...usageHandlers(parts, (push) => publisher.pushed.emit(push)),
    ...worktreeHandlers(parts),
    ...automationHandlers(parts, automations),
    ...escalationHandlers(parts, automations),

    ...conductorHandlers(parts, conductors, controls),

    ...goalHandlers(parts, automations, goals, conductors),

    ...scheduleHandlers(parts, automations),

    ...watcherHandlers(parts, watchers),

    ...chatHandlers(parts, new Chats(automations, conductors)),

    ...improveHandlers(parts, automations, conductors),
  });
  let closing: Promise<void> | undefined;
  const dispatch: Dispatch = async (...request) => {
    await recovered;
    if (closing) throw new MusterError('ENGINE_UNAVAILABLE', 'Muster is closing. Try again.');
    return dispatchNow(...request);
  };

  let halting: Promise<void> | undefined;
  function haltAutomations(): Promise<void> {
    halter.abort();
    return (halting ??= recovered.then(() => automations.close()));
  }

  async function finishWork(): Promise<void> {
    await recovered;
    recovery.close();
    guests.close();
    await haltAutomations();
    await drained();
    await parts.mailbox.courier.close();
    await lifecycle.close();
    parts.spool.close();
    await registry.saved();
    await parts.hosts.close();
  }

  async function close(): Promise<void> {
    closer.abort();
    halter.abort();
    await withinDeadline(finishWork()).catch((err) => log.error({ err }, 'could not close cleanly'));
    await registry.close();
    parts.statuses.backlog.flush();
    parts.statuses.backlog.close();
    parts.database.close();
  }

  return {
    parts,
    goals,
    watchers,
    dispatch,
    recovered,
    call: ((operation, input) => dispatch(operation, input)) as Call,
    subscribe: (listener) => publisher.pushed.add(listener),
    viewTerminal: (terminalId, size, sink) =>
      recovered.then(() => viewTerminal(lifecycle, terminalId, size, sink)),
    workspace: () => publisher.workspace(),
    hasWork: () =>
      registry.data.sessions.some(isLive) ||
      automations.hasWork() ||
      registry.isStuck ||
      parts.statuses.backlog.isStuck,
    haltAutomations: () => withinDeadline(haltAutomations()),
    close: () => (closing ??= close()),
  };
}
