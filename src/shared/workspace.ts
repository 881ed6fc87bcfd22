import type { Group } from './group.ts';
import type { Host } from './host.ts';
import type { KeyScope, KeyTable } from './keys.ts';
import type { DoNotDisturb, InboxItem } from './inbox.ts';
import type { Layout } from './layout.ts';
import type { Profile } from './profile.ts';
import type { Session, SessionEvent } from './session.ts';
import type { TerminalSettings } from './terminal-settings.ts';

/** The part of config.toml that clients act on. */
export interface Settings {
  theme: 'system' | 'light' | 'dark';
  defaultTool: string;
  defaultPath?: string;
  desktopNotifications: boolean;
  notificationSound?: boolean;
  /** A new session in a repository gets a worktree unless the user says otherwise. */
  worktreeByDefault?: boolean;
  branchPrefix?: string;
  /** The keys that the user has changed. */
  keys?: Record<KeyScope, KeyTable>;
  terminal: TerminalSettings;
}

/** Something wrong that Muster works around, such as a broken config.toml. */
export interface Problem {
  source:
    | 'config'
    | 'registry'
    | 'database'
    | 'environment'
    | 'terminals'
    | 'messaging'
    | 'restart'
    | 'storage'
    | 'skills';
  /** The cause and the next step. */
  message: string;
  file?: string;
}

export interface Tool {
  name: string;
  label: string;
  /** Whether a task can be given at creation. */
  takesTask: boolean;
  takesModel: boolean;
  /** Whether a task gets the DONE instruction unless the user says otherwise. */
  assertsDone: boolean;
  /** Where its program was found; absent when it is not installed. */
  executable?: string;
  version?: string;
  installHint?: string;
}

export interface Workspace {
  /** In display order, archived ones included. */
  sessions: Session[];
  groups: Group[];
  /** Null until a window has saved one. */
  layout: Layout | null;
  settings: Settings;
  problems: Problem[];
  /** The items of the inbox that are no session's own. */
  escalations?: InboxItem[];
  doNotDisturb?: DoNotDisturb | null;
  /** Given to the window, which also gets their sessions and groups. */
  hosts?: Host[];
  /** The profile that all this belongs to. */
  profile: string;
  profiles: Profile[];
  /** The user's home folder, for showing paths with `~`. */
  userHome: string;
  /** Muster's own folder, which holds no project. */
  musterHome: string;
}

/** What changed in the workspace. Each list other than `sessions` is whole. */
export interface WorkspacePatch {
  /** Sessions that are new or changed. */
  sessions?: Session[];
  /** Every session's id, sent when one was added, removed or moved. */
  order?: string[];
  groups?: Group[];
  settings?: Settings;
  problems?: Problem[];
  escalations?: InboxItem[];
  doNotDisturb?: DoNotDisturb | null;
  hosts?: Host[];
  profiles?: Profile[];
  /** Set when the app has switched to another, and all the rest with it. */
  profile?: string;
}

/** What the engine sends to subscribers unasked. */
export type Push =
  | { type: 'patch'; patch: WorkspacePatch }
  | { type: 'event'; event: SessionEvent }
  /** An escalation was raised, or a snooze or do not disturb is over, so there may be events to notify of. */
  | { type: 'reminder' }
  | { type: 'automation' }
  | { type: 'context'; sessionId: string }
  | { type: 'changes'; sessionId: string };

/** Applies a patch, keeping the identity of all that it does not touch. */
export function applyPatch(workspace: Workspace, patch: WorkspacePatch): Workspace {
  const { sessions: changed, order, ...whole } = patch;
  if (!changed && !order) return { ...workspace, ...whole };
  const byId = new Map([...workspace.sessions, ...(changed ?? [])].map((session) => [session.id, session]));
  const sessions = order ? order.flatMap((id) => byId.get(id) ?? []) : [...byId.values()];
  return { ...workspace, ...whole, sessions };
}
