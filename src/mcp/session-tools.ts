import { resolve } from 'node:path';
import { z } from 'zod';
import { describePending, waitForSessions } from '../client/wait-for-sessions.ts';
import { namePeers, peerState } from '../shared/peers.ts';
import { type Session, statusLine } from '../shared/session.ts';
import { GOALS } from '../shared/waiting.ts';
import { replyTo } from './message-tools.ts';
import { target, timeoutSeconds, type Toolbox } from './toolbox.ts';

const SCREEN_LINES = 200;

/** Little, since every key costs the caller context. */
function summary(session: Session): object {
  const { id, title, tool, path, parentId, completion } = session;
  const state = peerState(session);
  return {
    id,
    name: title,
    tool,
    state,
    path,
    parent_id: parentId,
    done: completion?.status,
    latest: statusLine(session),
  };
}

export function registerSessionTools(toolbox: Toolbox): void {
  toolbox.add('list', {
    description:
      'List the coding agents that run in Muster, with the state of each and what it last said or asks, and the tools that `launch` can start.',
    input: { all: z.boolean().default(false).describe('Include the agents of other projects') },
    isReadOnly: true,
    async run({ all }, { engine }) {
      const [listed, tools] = await Promise.all([
        engine.call('peer.list', { all }),
        engine.call('tool.list', {}),
      ]);
      return {
        agents: namePeers(listed, all).map(({ peer, name, role }) => ({ ...summary(peer), name, role })),
        tools: tools.filter((tool) => tool.takesTask && tool.executable).map(({ name }) => name),
      };
    },
  });

  toolbox.add('launch', {
    description:
      'Start a new agent on a task. Inside Muster it becomes your child, and you get a [DONE] or [EVENT] message when it finishes, fails or needs input, so do not poll. Its permission prompts go to the user.',
    input: {
      tool: z.string().min(1).describe('A name from the `tools` of `list`, such as claude or codex'),
      task: z
        .string()
        .describe(
          'The goal, the files, how to check the result and what to report. It has not seen your conversation',
        ),
      title: z.string().optional().describe('A short name for it'),
      path: z.string().default('.').describe('The folder that it works in; by default your own'),
      wait: z.boolean().default(false).describe('Wait for its reply to the task, and return that too'),
      timeout_seconds: timeoutSeconds,
    },
    async run({ tool, task, title, path, wait, timeout_seconds }, context) {
      const launched = await context.engine.call('session.add', {
        command: tool,
        task,
        title,
        path: /^~(\/|$)/.test(path) ? path : resolve(path),
        replyTimeoutMs: wait ? timeout_seconds * 1000 : undefined,
        start: true,
      });
      if (!wait || !launched.task) return summary(launched);
      const reply = await replyTo(launched.task, context).catch((error: unknown) => {
        // The agent stays, so the caller needs its id.
        if (error instanceof Error) error.message += ` The agent is "${launched.title}" (${launched.id}).`;
        throw error;
      });
      return { ...summary(await context.engine.call('session.get', { session: launched.id })), reply };
    },
  });

  toolbox.add('wait', {
    description:
      'Wait for agents without polling, and return the state and last words of each. It fails if one fails or stops first. Use it only when you need the result in this turn.',
    input: {
      targets: z.array(target).min(1).max(100),
      until: z
        .enum(GOALS)
        .default('done')
        .describe(
          'done: it wrote the DONE line. idle: it is at its prompt. waiting: that, or it asks the user something',
        ),
      any: z.boolean().default(false).describe('Return as soon as the first gets there'),
      timeout_seconds: timeoutSeconds,
    },
    isReadOnly: true,
    async run({ targets, until, any, timeout_seconds }, { engine, signal, progress }) {
      const peers = await Promise.all(targets.map((name) => engine.call('peer.get', { target: name })));
      const reached = await waitForSessions(engine.call, {
        sessions: peers.map(({ id }) => id),
        until,
        any,
        timeoutMs: timeout_seconds * 1000,
        signal,
        onProgress: (pending) => progress(describePending(pending)),
      });
      return reached.map(summary);
    },
  });

  toolbox.add('output', {
    description: 'Read an agent’s last reply, or the end of its terminal. It does not disturb the agent.',
    input: {
      target,
      pane: z.boolean().default(false).describe(`Give the last ${SCREEN_LINES} lines of its terminal`),
    },
    isReadOnly: true,
    async run(input, { engine }) {
      const { id: session } = await engine.call('peer.get', { target: input.target });
      if (!input.pane) return (await engine.call('session.lastReply', { session })).text;
      const { text } = await engine.call('session.paneText', { session });
      return text.trimEnd().split('\n').slice(-SCREEN_LINES).join('\n');
    },
  });
}
