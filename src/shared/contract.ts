import { z } from 'zod';
import type { Group } from './group.ts';
import { layoutSchema } from './layout.ts';
import type { PendingQuestion, Session, SessionEvent, SignalStep } from './session.ts';
import type { Problem, Tool, Workspace } from './workspace.ts';

// Clients import only types from this file, which keeps zod out of the CLI's start-up.

/** A first task is passed as one argument, which Linux caps at 128 KiB. */
const MAX_TASK_BYTES = 120_000;

const text = z.string().refine((value) => !value.includes('\0'), 'must not contain a NUL character');
const line = (limit: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(limit, `must be at most ${limit} characters`)
    .regex(/^\P{Cc}*$/u, 'must be one line, without control characters');
const title = line(200).min(1, 'must not be empty');
const folder = text.max(4096).regex(/^[/~]/, 'must be an absolute path');
const task = text.refine(
  (value) => new TextEncoder().encode(value).length <= MAX_TASK_BYTES,
  `must be at most ${MAX_TASK_BYTES / 1000} kB; put longer text in a file and name the file in the task`,
);
/** An exact id, an exact title, an id prefix of 6 or more characters, or a project path. */
const session = text.min(1, 'must name a session');
/** A group's path. Where it names a session's group, '' and 'root' mean the default one. */
const group = line(1000);
const conversationId = z.string().regex(/^\w[\w-]{0,127}$/, 'is not a conversation id');
const nothing = z.object({});
const variables = z.record(z.string().regex(/^[^=\0]+$/, 'is not a valid variable name'), text);
/** The environment of the command that starts a session. It is laid over the login shell's, and never stored. */
const callerEnv = variables.optional();
/** Begins a new conversation in place of resuming the session's own. */
const fresh = z.boolean().default(false);
const firstTask = { task: task.optional(), assertDone: z.boolean().optional() };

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

interface Operation<Schema extends z.ZodType, Result> {
  input: Schema;
  /** Carries the type only. */
  result?: [Result];
}

const returns =
  <Result>() =>
  <Schema extends z.ZodType>(input: Schema): Operation<Schema, Result> => ({ input });

/** Every operation of the engine. Written once, each is reachable from the window and the socket. */
export const contract = {
  'engine.info': returns<EngineInfo>()(nothing),
  'engine.doctor': returns<EngineInfo & { terminalHost: 'tmux' | 'pty'; checks: Check[] }>()(nothing),
  /** Ends the engine, and the app if it is open. */
  'engine.shutdown': returns<{ stopped: number; running: number }>()(
    z.object({ stopSessions: z.boolean().default(false) }),
  ),
  /** An opening app asks for the engine. A headless one exits; another app shows its window instead. */
  'engine.handOver': returns<{ yielded: boolean }>()(nothing),

  'workspace.get': returns<Workspace>()(nothing),
  'layout.save': returns<void>()(z.object({ layout: layoutSchema })),
  /** With `rescan`, the login shell is asked again, as after installing an agent. `versions` takes seconds. */
  'tool.list': returns<Tool[]>()(
    z.object({ rescan: z.boolean().default(false), versions: z.boolean().default(false) }),
  ),
  'hooks.list': returns<HookFolder[]>()(nothing),
  /** Deletes them, and returns those that there were. */
  'hooks.remove': returns<HookFolder[]>()(nothing),
  'problem.list': returns<Problem[]>()(nothing),

  'session.list': returns<Session[]>()(z.object({ archived: z.boolean().default(false) })),
  'session.get': returns<Session>()(z.object({ session })),
  'session.add': returns<Session>()(
    z.object({
      /** Defaults to the group's folder, then the configured one, then `cwd`. */
      path: folder.optional(),
      cwd: folder.optional(),
      /** Defaults to the folder's name, numbered if that is taken. */
      title: title.optional(),
      /** Created if it does not exist. */
      group: group.optional(),
      /** A tool's name or a whole command line. */
      command: text.trim().min(1, 'must not be empty').max(MAX_TASK_BYTES).optional(),
      model: line(200).optional(),
      extraArgs: z.array(text).optional(),
      /** A command line with `{command}` in it. */
      wrapper: text.optional(),
      env: variables.optional(),
      envFile: folder.optional(),
      /** The id of an existing conversation, to resume it. */
      conversationId: conversationId.optional(),
      ...firstTask,
      callerEnv,
      /** Starts it too. If that is refused, nothing is added. */
      start: z.boolean().default(false),
    }),
  ),
  'session.start': returns<Session>()(z.object({ session, ...firstTask, fresh, callerEnv })),
  'session.stop': returns<Session>()(z.object({ session })),
  'session.restart': returns<Session>()(z.object({ session, fresh, callerEnv })),
  /** Starts a new session with this one's history and settings. If that is refused, nothing is added. */
  'session.fork': returns<Session>()(
    z.object({ session, title: title.optional(), group: group.optional(), callerEnv }),
  ),
  'session.rename': returns<Session>()(z.object({ session, title })),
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

  'group.list': returns<Group[]>()(nothing),
  'group.get': returns<Group>()(z.object({ group })),
  'group.create': returns<Group>()(z.object({ group, defaultPath: folder.optional() })),
  'group.rename': returns<Group>()(z.object({ group, name: title })),
  /** Moves it under `parent` ('' is the top), to `position` among its siblings (from 0) or last. */
  'group.move': returns<Group>()(z.object({ group, parent: group, position: z.int().min(0).optional() })),
  'group.update': returns<Group>()(
    z.object({ group, collapsed: z.boolean().optional(), defaultPath: folder.nullable().optional() }),
  ),
  /** With `force`, its sessions move to the group above, or to the default one. */
  'group.delete': returns<{ path: string; movedSessions: number; movedTo: string }>()(
    z.object({ group, force: z.boolean().default(false) }),
  ),

  /** The stored events after this one. */
  'event.list': returns<SessionEvent[]>()(z.object({ after: z.int().default(0) })),
  /** Events that no desktop has shown and that still matter. Each is handed out once. */
  'event.takeUnannounced': returns<SessionEvent[]>()(nothing),
};

export type OperationName = keyof typeof contract;
export type Input<Name extends OperationName> = z.input<(typeof contract)[Name]['input']>;
export type ParsedInput<Name extends OperationName> = z.output<(typeof contract)[Name]['input']>;
export type Result<Name extends OperationName> = NonNullable<(typeof contract)[Name]['result']>[0];

/** Runs an operation. It rejects with a `MusterError`. */
export type Call = <Name extends OperationName>(name: Name, input: Input<Name>) => Promise<Result<Name>>;
