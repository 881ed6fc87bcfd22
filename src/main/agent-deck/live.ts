import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { AdvisedError, messageOf, MusterError } from '../../shared/errors.ts';
import { TERMINAL_VARIABLE } from '../agents/hook-script.ts';
import { AGENTS } from '../agents/tools.ts';
import type { DeckOrigin } from '../registry/records.ts';
import type { Environment } from '../system/environment.ts';
import { processes } from '../system/processes.ts';

const TIMEOUT_MS = 5000;
/** A restart there gives the tmux session a new name, but the same variable. */
const FORMAT = '#{pane_dead} #{AGENTDECK_INSTANCE_ID} #{session_name}';

/** Whether a session still has a living pane in agent-deck. */
export type IsLive = (origin: DeckOrigin) => boolean;

export function tmuxSocketOf(name: string, env: Environment): string {
  return join(env.TMUX_TMPDIR || '/tmp', `tmux-${process.getuid?.()}`, name || 'default');
}

/** Asks one of the user's tmux servers for its panes. It starts no server, and changes nothing. */
export async function liveSessions(socket: string, env: Environment): Promise<IsLive> {
  const tmux = existsSync(socket) && (await which('tmux', { path: env.PATH, nothrow: true }));
  if (!tmux) return () => false;
  const { stdout } = await promisify(execFile)(tmux, ['-u', '-S', socket, 'list-panes', '-a', '-F', FORMAT], {
    env,
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  }).catch((error: Error & { stderr?: string; killed?: boolean }) => {
    if (/^no (server running|current target|sessions)/.test(error.stderr ?? '')) return { stdout: '' };
    throw new Error(error.killed ? 'it does not answer' : error.stderr?.trim() || error.message);
  });
  const panes = [...stdout.matchAll(/^0 (\S*) (.*)$/gm)];
  const names = new Set(panes.map(([, , name]) => name));
  const ids = new Set(panes.flatMap(([, id, name]) => (name?.startsWith('agentdeck_') ? id : [])));
  return ({ id, tmuxSession }) => ids.has(id) || names.has(tmuxSession);
}

/** agent-deck that is run inside tmux uses that server, whose socket it does not record. */
async function hasLiveAgent({ id }: DeckOrigin): Promise<boolean> {
  const pids = (await processes.list()).map(({ pid }) => pid);
  const marked = [...(await processes.variable(pids, 'AGENTDECK_INSTANCE_ID'))].flatMap(([pid, value]) =>
    value === id ? pid : [],
  );
  if (marked.length === 0) return false;
  const [ours, commandLines] = await Promise.all([
    processes.variable(marked, TERMINAL_VARIABLE),
    processes.commandLines(marked),
  ]);
  return [...commandLines].some(
    ([pid, argv]) => !ours.has(pid) && AGENTS.some((agent) => agent.isProcess?.(argv)),
  );
}

/** Two agents in one conversation would write into the same transcript. */
export async function refuseIfLiveInDeck(title: string, origin: DeckOrigin, env: Environment): Promise<void> {
  const isLive = await liveSessions(origin.tmuxSocket, env).catch((error: unknown) => {
    throw new MusterError(
      'INVALID_OPERATION',
      `"${title}" may still be running in agent-deck, whose tmux server at ${origin.tmuxSocket} cannot be asked ` +
        `(${messageOf(error)}). End that server, or fork the session.`,
    );
  });
  if (!isLive(origin) && !(await hasLiveAgent(origin))) return;
  throw new AdvisedError(
    'INVALID_OPERATION',
    `The conversation of "${title}" is still running in agent-deck.`,
    {
      command: `Stop it there first, with "agent-deck -p ${origin.profile} session stop ${origin.id}", or fork it here.`,
      window: 'Stop it there first, or fork it here.',
    },
  );
}
