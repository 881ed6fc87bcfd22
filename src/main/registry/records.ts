import { z } from 'zod';
import { CONDUCTOR_NAME } from '../../shared/conductor.ts';
import { DEFAULT_GROUP } from '../../shared/group.ts';
import { layoutSchema } from '../../shared/layout.ts';

export const FORMAT_VERSION = 1;

/** Ids become file names. */
const id = z.string().regex(/^[\w-]+$/);

const conversationSchema = z.object({
  id: z.string(),
  /** The agent's data folder when the conversation began, in which its transcript is found. */
  folder: z.string(),
  /** Whether anything was said in it. Only then is a missing transcript a loss. */
  hasHistory: z.boolean(),
});

/** An agent that the user started by hand, while it is in the foreground of a shell session. */
const guestSchema = z.object({ tool: z.string(), pid: z.number(), startedAt: z.number(), cwd: z.string() });

/** What a session was in agent-deck, where it may still be running. */
const deckOriginSchema = z.object({
  id: z.string(),
  profile: z.string(),
  tmuxSession: z.string(),
  tmuxSocket: z.string(),
  conversationId: z.string().optional(),
});

const conductorSchema = z.object({
  name: z.string().regex(CONDUCTOR_NAME),
  description: z.string().optional(),
  hasHeartbeat: z.boolean().optional(),
  /** The user lets it approve other sessions' requests for permission. */
  mayApprove: z.boolean().optional(),
  isPaused: z.boolean().optional(),
});

const sessionSchema = z.object({
  id,
  title: z.string(),
  path: z.string(),
  group: z.string(),
  tool: z.string(),
  command: z.string().optional(),
  model: z.string().optional(),
  extraArgs: z.array(z.string()).optional(),
  channels: z.array(z.string()).optional(),
  wrapper: z.string().optional(),
  env: z.record(z.string(), z.string()).optional(),
  envFile: z.string().optional(),
  account: z.string().optional(),
  /** Whether it is told to go on when a usage limit resets. Unset, config.toml decides. */
  carriesOn: z.boolean().optional(),
  /** The servers of `[mcps]` that this session alone has. Those of its project and its agent are in their files. */
  mcps: z.array(z.string()).optional(),
  createdAt: z.number(),
  /** The request that added it, so that a retry does not add it again. */
  addedBy: z.string().optional(),
  archivedAt: z.number().optional(),
  parentId: z.string().optional(),
  /** Its parent is not told of its events. */
  isSilent: z.boolean().optional(),
  /** It calls for none of the user's attention. */
  isMuted: z.boolean().optional(),
  /** The conductor whose transcripts it is asked about. It has no tools, and takes messages from no session. */
  analystOf: z.string().optional(),
  notes: z.string().optional(),
  pin: z.enum(['top', 'bottom']).optional(),
  color: z.string().optional(),
  /** It is to be started as soon as there is room. */
  queued: z.object({ at: z.number(), isCapped: z.boolean(), requestId: z.string().optional() }).optional(),
  conversation: conversationSchema.optional(),
  /** The ids of those that it has left, as by /clear. Their tokens stay its own. */
  pastConversations: z.array(z.string()).optional(),
  /** `conversation` is what the fork starts from until it has a transcript of its own. */
  forkedFrom: z
    .object({ sessionId: z.string().optional(), conversation: conversationSchema.optional() })
    .optional(),
  agentDeck: deckOriginSchema.optional(),
  conductor: conductorSchema.optional(),
  /** A conductor started it, or one of its workers did, so it asks before it acts. */
  asksFirst: z.boolean().optional(),
  hasStarted: z.boolean(),
  /** Set from just before the program is started until it has ended: the session is meant to be running. */
  launch: z
    .object({
      terminalId: id,
      host: z.enum(['tmux', 'pty']),
      requestId: z.string().optional(),
      /** The agent's start screen is not yet where it was told to go. */
      leavesStartScreen: z.boolean().optional(),
      /** The agent's data folder. */
      folder: z.string().optional(),
      account: z.string().optional(),
      /** A file that exists for as long as a setup script runs in the program's place. */
      setup: z.string().optional(),
      /** The MCP servers that it was started with. */
      mcps: z.array(z.string()).optional(),
      guest: guestSchema.optional(),
      isStopping: z.boolean().optional(),
    })
    .optional(),
  /** That launch is to be restarted once its turn has ended. */
  restartDue: z.object({ terminalId: id, hasBegun: z.boolean().optional() }).optional(),
  /** It ended unasked a moment before the engine did, as happens when the machine goes down. */
  cutOff: z.object({ at: z.number(), lost: z.boolean() }).optional(),
});

const worktreeSchema = z.object({
  id,
  repo: z.string(),
  /** The checkout that its scripts and included files come from. */
  source: z.string(),
  path: z.string(),
  branch: z.string().optional(),
  base: z.string().optional(),
  createdFolder: z.boolean(),
  createdBranch: z.boolean(),
  ports: z.object({ first: z.int(), last: z.int() }).optional(),
  createdAt: z.number(),
  /** Set from before git is asked for it until it is complete. */
  creating: z.object({ requestId: z.string().optional() }).optional(),
  setup: z.object({ script: z.string(), interpreter: z.array(z.string()) }).optional(),
});

/** What was put aside when a worktree was deleted. */
const savedSchema = z.object({
  id,
  worktree: worktreeSchema,
  session: sessionSchema.optional(),
  savedAt: z.number(),
  ref: z.string(),
  head: z.string(),
  /** Where the worktree's own branch was. */
  tip: z.string().optional(),
  state: z.object({ files: z.string(), staged: z.string().optional() }).optional(),
  folder: z.string().optional(),
  summary: z.string(),
});

/** A link to a skill that Muster made in a project. */
const skillLinkSchema = z.object({
  path: z.string(),
  target: z.string(),
  source: z.string(),
  /** The deepest first. */
  madeFolders: z.array(z.string()),
  exclude: z.object({ commonDir: z.string(), lines: z.array(z.string()) }).optional(),
});

export const registrySchema = z.object({
  version: z.literal(FORMAT_VERSION),
  /** In display order. */
  sessions: z.array(sessionSchema),
  groups: z.array(
    z.object({
      path: z.string(),
      collapsed: z.boolean(),
      defaultPath: z.string().optional(),
      maxConcurrent: z.int().optional(),
      isMuted: z.boolean().optional(),
    }),
  ),
  /** A session is in the worktree that holds its folder. */
  worktrees: z.array(worktreeSchema).default([]),
  savedWork: z.array(savedSchema).default([]),
  trustedScripts: z.array(z.object({ repo: z.string(), hash: z.string() })).default([]),
  skillLinks: z.array(skillLinkSchema).default([]),
  // A layout is not worth refusing the sessions for.
  layout: layoutSchema.nullable().catch(null),
  /** The results of the latest changes, saved in the same write, for clients that retry after a crash. */
  receipts: z.array(z.object({ requestId: z.string(), result: z.unknown() })).catch([]),
});

export type ConductorRecord = z.infer<typeof conductorSchema>;
export type Conversation = z.infer<typeof conversationSchema>;
export type DeckOrigin = z.infer<typeof deckOriginSchema>;
export type Guest = z.infer<typeof guestSchema>;
export type SessionRecord = z.infer<typeof sessionSchema>;
export type Launch = NonNullable<SessionRecord['launch']>;
export type WorktreeRecord = z.infer<typeof worktreeSchema>;
export type SavedRecord = z.infer<typeof savedSchema>;
export type SkillLink = z.infer<typeof skillLinkSchema>;
export type RegistryData = z.infer<typeof registrySchema>;

export function emptyRegistry(): RegistryData {
  return {
    version: FORMAT_VERSION,
    sessions: [],
    groups: [{ path: DEFAULT_GROUP, collapsed: false }],
    worktrees: [],
    savedWork: [],
    trustedScripts: [],
    skillLinks: [],
    layout: null,
    receipts: [],
  };
}

/** It runs, or will without anyone asking again. */
export function isLive({ launch, cutOff, queued }: SessionRecord): boolean {
  return !!(launch ?? cutOff ?? queued);
}
