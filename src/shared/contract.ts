import { z } from 'zod';
import { agentDeckOperations } from './contract/agent-deck.ts';
import { accountOperations } from './contract/accounts.ts';
import { agentOperations } from './contract/agents.ts';
import { automationOperations } from './contract/automation.ts';
import { changeOperations } from './contract/changes.ts';
import { conductorOperations } from './contract/conductors.ts';
import { chatOperations } from './contract/chat.ts';
import { editOperations } from './contract/edits.ts';
import { configOperations } from './contract/config.ts';
import {
  color,
  callerEnv,
  channels,
  conversationId,
  folder,
  group,
  line,
  messageText,
  nothing,
  session,
  text,
  timeoutMs,
  title,
  variables,
} from './contract/fields.ts';
import { goalOperations } from './contract/goals.ts';
import { feedbackOperations } from './contract/feedback.ts';
import { historyOperations } from './contract/history.ts';
import { improveOperations } from './contract/improve.ts';
import { mcpNames, mcpOperations } from './contract/mcp.ts';
import { inboxOperations } from './contract/inbox.ts';
import { messageOperations } from './contract/messages.ts';
import { returns } from './contract/operation.ts';
import { overviewOperations } from './contract/overview.ts';
import { profileOperations } from './contract/profiles.ts';
import { remoteOperations } from './contract/remotes.ts';
import { scheduleOperations } from './contract/schedules.ts';
import { sharingOperations } from './contract/sharing.ts';
import { terminalFileOperations } from './contract/terminal-files.ts';
import { usageOperations } from './contract/usage.ts';
import { setupOperations } from './contract/setup.ts';
import { skillOperations } from './contract/skills.ts';
import { viewerOperations } from './contract/viewers.ts';
import { waitOperations } from './contract/waits.ts';
import { watcherOperations } from './contract/watchers.ts';
import { worktreeOperations, worktreeRequest } from './contract/worktrees.ts';
import type { Group } from './group.ts';
import { layoutSchema } from './layout.ts';
import type { Message } from './message.ts';
import type { LoggedEvent, PendingQuestion, Session, SessionState, SignalStep } from './session.ts';
import type { Problem, Tool, Workspace } from './workspace.ts';

// Clients import only types from this file, which keeps zod out of the CLI's start-up.

/** Begins a new conversation in place of resuming the session's own. */
const fresh = z.boolean().default(false);
const firstTask = {
  task: messageText.optional(),
  assertDone: z.boolean().optional(),
  /** The caller will wait this long for the task's reply. */
  replyTimeoutMs: timeoutMs.optional(),
};
const commandLine = text.trim().min(1, 'must not be empty').max(100_000);
/** 0 is no cap. */
const maxConcurrent = z.int().min(0).max(1000).optional();

/** A session, and the message that holds the first task that it was just given. */
export type SessionWithTask = Session & { task?: Message };

const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('approve'), always: z.boolean().default(false) }),
  z.object({ kind: z.literal('deny') }),
  /** From 1, as menus number them. */
  z.object({ kind: z.literal('option'), number: z.int().min(1) }),
  /** An option's label, or else the user's own words. */
  z.object({ kind: z.literal('text'), text: line(10_000).min(1, 'must not be empty') }),
]);

export type Answer = z.output<typeof answerSchema>;

export interface EngineInfo {
  pid: number;
  mode: 'desktop' | 'headless';
  version: string;
  home: string;
  /** The one that answered. */
  profile: string;
  tmuxSocket: string;
}

export interface Check {
  name: string;
  /** Only `broken` makes `muster doctor` fail. */
  result: 'ok' | 'note' | 'broken';
  detail: string;
}

/** A folder that Muster keeps among an agent's own files, for an agent that takes no hooks at launch. */
export interface HookFolder {
  tool: string;
  path: string;
}

/** Every operation of the engine. Written once, each is reachable from the window and the socket. */
export const contract = {
  'engine.info': returns<EngineInfo>()(nothing),
  'engine.doctor': returns<EngineInfo & { terminalHost: 'tmux' | 'pty'; checks: Check[] }>()(nothing),
  /** Fails for a conductor, which runs the command unasked and must not reach files through it. */
  'engine.mayUseFile': returns<null>()(nothing),
  /** Ends the engine, and the app if it is open. */
  'engine.shutdown': returns<{ stopped: number; running: number }>()(
    z.object({ stopSessions: z.boolean().default(false) }),
  ),
  /** An opening app asks for the engine. A headless one exits; another app shows its window instead. */
  'engine.handOver': returns<{ yielded: boolean }>()(nothing),
  /** Brings the app's window to the front, on the request's profile and this session. */
  'engine.show': returns<void>()(z.object({ session: session.optional() })),

  'workspace.get': returns<Workspace>()(nothing),
  'layout.save': returns<void>()(z.object({ layout: layoutSchema })),
  /** With `rescan`, the login shell is asked again, as after installing an agent. `versions` takes seconds. */
  'tool.list': returns<Tool[]>()(
    z.object({
      rescan: z.boolean().default(false),
      versions: z.boolean().default(false),
      /** `HOST:`, for the tools of a remote host. */
      on: text.optional(),
    }),
  ),
  'hooks.list': returns<HookFolder[]>()(nothing),
  /** Deletes them, and returns those that there were. */
  'hooks.remove': returns<HookFolder[]>()(nothing),
  'problem.list': returns<Problem[]>()(nothing),

  'session.list': returns<Session[]>()(z.object({ archived: z.boolean().default(false) })),
  /** The state of each session that is not archived, for a count that needs no more of them. */
  'session.states': returns<SessionState[]>()(z.object({})),
  'session.get': returns<Session>()(z.object({ session })),
  'session.add': returns<SessionWithTask>()(
    z.object({
      /** Defaults to the group's folder, then the configured one, then `cwd`. */
      path: folder.optional(),
      cwd: folder.optional(),
      /** Defaults to the folder's name, numbered if that is taken. */
      title: title.optional(),
      /** Created if it does not exist. */
      group: group.optional(),
      /** A tool's name or a whole command line. */
      command: commandLine.optional(),
      model: line(200).optional(),
      extraArgs: z.array(text).optional(),
      /** A command line with `{command}` in it. */
      wrapper: text.optional(),
      env: variables.optional(),
      envFile: folder.optional(),
      account: title.optional(),
      mcps: mcpNames,
      channels: channels.optional(),
      /** The id of an existing conversation, to resume it. */
      conversationId: conversationId.optional(),
      /** Begins with a copy of that conversation. */
      forksConversation: z.boolean().optional(),
      /** By default the session that the caller runs in; null for none. */
      parent: session.nullable().optional(),
      /** Its parent is not told of its events. */
      silent: z.boolean().default(false),
      ...firstTask,
      callerEnv,
      worktree: worktreeRequest.optional(),
      /** Starts it too. If that is refused, nothing is added. */
      start: z.boolean().default(false),
    }),
  ),
  'session.start': returns<SessionWithTask>()(z.object({ session, ...firstTask, fresh, callerEnv })),
  'session.stop': returns<Session>()(z.object({ session })),
  /** `env` is added to the session's own variables. */
  'session.restart': returns<Session>()(z.object({ session, fresh, env: variables.optional(), callerEnv })),
  /** Restarts a running session with its conversation: now if it is at rest, or else after its turn. */
  'session.restartAfterTurn': returns<'restarted' | 'after-turn' | 'not-running'>()(z.object({ session })),
  /** Starts a new session with this one's history and settings. If that is refused, nothing is added. */
  'session.fork': returns<Session>()(
    z.object({
      session,
      title: title.optional(),
      group: group.optional(),
      worktree: worktreeRequest.optional(),
      callerEnv,
    }),
  ),
  'session.rename': returns<Session>()(z.object({ session, title })),
  /** Changes what is given; null clears it. How the session is run changes at its next start. */
  'session.set': returns<Session>()(
    z.object({
      session,
      path: folder.optional(),
      command: commandLine.optional(),
      model: line(200).nullable().optional(),
      wrapper: text.nullable().optional(),
      extraArgs: z.array(text).optional(),
      channels: channels.optional(),
      notes: text.max(100_000).nullable().optional(),
      conversationId: conversationId.nullable().optional(),
      silent: z.boolean().optional(),
      pin: z.enum(['top', 'bottom']).nullable().optional(),
      color: color.nullable().optional(),
      carriesOn: z.boolean().optional(),
      parent: session.nullable().optional(),
    }),
  ),
  /** The session that the caller runs in. */
  'session.current': returns<Session>()(nothing),
  /** Archiving stops the session. */
  'session.archive': returns<Session>()(z.object({ session, archived: z.boolean() })),
  'session.remove': returns<Session>()(z.object({ session, force: z.boolean().default(false) })),
  /** Puts it before the session `before`, or last in the group. */
  'session.move': returns<Session>()(z.object({ session, group, before: session.optional() })),
  /** The terminal's text and scrollback; for an ended session, what was kept of it. */
  'session.paneText': returns<{ session: Session; text: string }>()(
    z.object({ session, colors: z.boolean().default(false) }),
  ),
  /** What the agent said last. */
  'session.lastReply': returns<{ session: Session; text: string; at?: number }>()(z.object({ session })),
  /**
   * Answers what a blocked session asks, and resolves once the agent has taken the answer.
   * With `questionId` it refuses if the agent now asks something else.
   */
  'session.answer': returns<{ session: Session; question: PendingQuestion }>()(
    z.object({ session, questionId: z.string().optional(), answer: answerSchema }),
  ),
  /** Pastes text and then presses keys, whatever the session's state. */
  'session.press': returns<Session>()(
    z.object({
      session,
      paste: text.max(1_000_000).optional(),
      keys: z.array(z.string().max(1000)).max(100),
    }),
  ),
  /** The latest signals, oldest first, each with the state that it led to. */
  'session.explain': returns<{ session: Session; decidedBy: string; steps: SignalStep[] }>()(
    z.object({ session }),
  ),
  /** Names the session that the user is looking at. It counts as seen, and raises no notification. */
  'session.watch': returns<void>()(z.object({ sessionId: z.string().nullable() })),

  ...agentOperations,
  ...accountOperations,
  ...conductorOperations,
  ...skillOperations,

  'group.list': returns<Group[]>()(nothing),
  'group.get': returns<Group>()(z.object({ group })),
  'group.create': returns<Group>()(z.object({ group, defaultPath: folder.optional(), maxConcurrent })),
  'group.rename': returns<Group>()(z.object({ group, name: title })),
  /** Moves it under `parent` ('' is the top), to `position` among its siblings (from 0) or last. */
  'group.move': returns<Group>()(z.object({ group, parent: group, position: z.int().min(0).optional() })),
  'group.update': returns<Group>()(
    z.object({
      group,
      collapsed: z.boolean().optional(),
      defaultPath: folder.nullable().optional(),
      maxConcurrent,
    }),
  ),
  /** With `force`, its sessions move to the group above, or to the default one. */
  'group.delete': returns<{ path: string; movedSessions: number; movedTo: string }>()(
    z.object({ group, force: z.boolean().default(false) }),
  ),

  ...editOperations,
  ...mcpOperations,
  ...inboxOperations,
  ...messageOperations,
  ...profileOperations,
  ...configOperations,
  ...remoteOperations,
  ...sharingOperations,
  ...feedbackOperations,
  ...improveOperations,
  ...agentDeckOperations,
  ...setupOperations,
  ...waitOperations,
  ...watcherOperations,
  ...historyOperations,
  ...viewerOperations,
  ...overviewOperations,
  ...terminalFileOperations,
  ...usageOperations,
  ...changeOperations,
  ...chatOperations,
  ...worktreeOperations,
  ...scheduleOperations,
  ...automationOperations,
  ...goalOperations,

  /** The stored events after this one. */
  'event.list': returns<LoggedEvent[]>()(z.object({ after: z.int().default(0) })),
  /** Events that no desktop has shown and that still matter. Each is handed out once. */
  'event.takeUnannounced': returns<LoggedEvent[]>()(nothing),
};

export type OperationName = keyof typeof contract;
export type Input<Name extends OperationName> = z.input<(typeof contract)[Name]['input']>;
export type ParsedInput<Name extends OperationName> = z.output<(typeof contract)[Name]['input']>;
export type Result<Name extends OperationName> = NonNullable<(typeof contract)[Name]['result']>[0];

/** Runs an operation. It rejects with a `MusterError`. */
export type Call = <Name extends OperationName>(name: Name, input: Input<Name>) => Promise<Result<Name>>;
