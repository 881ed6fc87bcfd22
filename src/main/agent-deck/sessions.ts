import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { HomePaths } from '../../client/home.ts';
import { valueAt } from '../../shared/config.ts';
import { channels, color, conversationId as conversationIdSchema } from '../../shared/contract/fields.ts';
import { oneLine } from '../agents/text.ts';
import { AGENTS } from '../agents/tools.ts';
import { normalizeGroup } from '../registry/groups.ts';
import type { Conversation, SessionRecord } from '../registry/records.ts';
import { dataFolderOf } from '../sessions/data-folder.ts';
import type { UserEnvironment } from '../sessions/user-environment.ts';
import type { Environment } from '../system/environment.ts';
import { expandHome } from '../system/files.ts';
import { launchSettingsOf, type Source } from './launch-settings.ts';
import { tmuxSocketOf } from './live.ts';
import { type Instance, toolDataSchema } from './rows.ts';

const MAX_GROUP_DEPTH = 16;

/** What a session may have in agent-deck and has not here, by its key in `tool_data`. */
const EXTRAS = {
  plugins: 'A session’s plugins. Enable them in the agent itself.',
  additional_paths: 'A session’s additional repositories. It runs in its main folder.',
  idle_timeout_secs: 'A session’s idle timeout.',
  generic_session_id: 'A custom tool’s conversation. Its session starts a new one.',
};

export interface SessionSource extends Source {
  profile: string;
  paths: HomePaths;
  environment: UserEnvironment;
  /** The user's, with the caller's own on top. */
  env: Environment;
}

export const groupPathOf = (path: string): string =>
  normalizeGroup(oneLine(path, 1000).split('/').slice(0, MAX_GROUP_DEPTH).join('/'));

export const titleOf = ({ title, project_path, id }: Instance): string =>
  oneLine(title, 200) || oneLine(basename(project_path), 200) || id;

/** Why a session cannot be carried over at all. */
export function objectionTo(row: Instance): string | undefined {
  const { ssh_host, sandbox, sandbox_container } = toolDataSchema.parse(row.data);
  const isConductor =
    row.is_conductor || (row.title.startsWith('conductor-') && row.group_path === 'conductor');
  if (isConductor && !row.conductor) return 'Sessions of a conductor that is not carried over.';
  if (ssh_host) return 'Sessions on another host. Add it with "muster remote add", and start them there.';
  if (sandbox?.enabled || sandbox_container)
    return 'Sessions in a Docker sandbox. Here they would run without one.';
  if (row.isDamaged || !/^[\w-]{1,100}$/.test(row.id) || !/^[/~][^\0]*$/.test(row.project_path))
    return 'Sessions whose record is damaged.';
  return undefined;
}

/** Looks where agent-deck's settings lead, and then where the agent keeps conversations by itself. */
async function findConversation(
  session: SessionRecord,
  recorded: string | undefined,
  { config, profile, environment, env, remarks }: SessionSource,
  subject: string,
): Promise<Conversation | undefined> {
  const { conversations, agentDeck } = AGENTS.find(({ name }) => name === session.tool) ?? {};
  if (!conversations) return undefined;
  const usual = conversations.folder(env);
  const folder = await dataFolderOf(
    { config: { current: config }, profile, environment },
    session,
    env,
  ).catch(() => usual);
  const newest = agentDeck?.resumesNewest ? await conversations.list(folder, 0) : [];
  const id = recorded ?? newest.sort((a, b) => b.updatedAt - a.updatedAt)[0]?.id;
  if (!id || !conversationIdSchema.safeParse(id).success) return undefined;
  for (const place of new Set([folder, usual])) {
    if (await conversations.open({ id, folder: place }).catch(() => undefined))
      return { id, folder: place, hasHistory: true };
  }
  remarks.note(
    subject,
    'No transcript was found; perhaps nothing was said. Starting the session offers a new conversation.',
  );
  return { id, folder, hasHistory: true };
}

/** A stopped session with the same settings and conversation. It has no parent yet. */
export async function recordOf(
  row: Instance,
  subject: string,
  source: SessionSource,
): Promise<SessionRecord> {
  const { remarks, profile, env } = source;
  const { conversationId, ...settings } = launchSettingsOf(row, subject, source);
  const session: SessionRecord = {
    ...settings,
    id: row.id,
    title: titleOf(row),
    path: resolve(expandHome(row.project_path)),
    group: groupPathOf(row.group_path),
    createdAt: row.created_at ?? Date.now(),
    archivedAt: row.archived_at,
    isSilent: row.no_transition_notify || undefined,
    notes: toolDataSchema.parse(row.data).notes || undefined,
    pin: row.pin,
    color: color.safeParse(row.data.color).data,
    hasStarted: false,
  };
  if (!existsSync(session.path))
    remarks.note(subject, 'The folder no longer exists. Set another before you start the session.');
  const has = (key: string): boolean => [row.data[key]].flat().some(Boolean);
  if (has('channels')) {
    const takesThem = AGENTS.find(({ name }) => name === session.tool)?.channelArgs;
    session.channels = takesThem && channels.safeParse(row.data.channels).data;
    if (!session.channels) remarks.leave(subject, 'Channels that the session’s agent would not take.');
  }
  for (const [key, what] of Object.entries(EXTRAS)) if (has(key)) remarks.leave(subject, what);
  if (valueAt(source.deck.config, ['mcp_pool', 'enabled']) === true && has('loaded_mcp_names')) {
    remarks.note(
      subject,
      'A pooled MCP server that was attached globally works only while agent-deck runs. Attach it again, with --global.',
    );
  }
  const conversation = await findConversation(session, conversationId, source, subject);
  const agentDeck = {
    id: row.id,
    profile,
    tmuxSession: row.tmux_session,
    tmuxSocket: tmuxSocketOf(row.tmux_socket_name, env),
    conversationId: conversation?.id,
  };
  return { ...session, conversation, agentDeck };
}
