import type { Call, SessionWithTask } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { isOpen, type Message } from '../../shared/message.ts';
import { callerEnv } from '../inputs.ts';
import { sessionJson } from '../output/session-json.ts';
import { done } from '../output/text.ts';
import { verb } from '../verb.ts';
import { addAndAttach, addArguments, addFlags, addInput, addSession } from './add.ts';
import { follow, messageJson, replyReport } from './messages/follow.ts';
import { messageText, progressFlag, textArgument, timeoutFlag, timeoutOf } from './messages/message-input.ts';
import { askNewAgent, newAgentFlags } from './messages/new-agent.ts';
import { attachFlag } from './session/attach.ts';

const START_WAIT_MS = 60_000;
const LOOK_MS = 250;

/** Waits until the agent has taken its task, or until it is clear that this depends on the user or on a queue. */
async function untilUnderWay(call: Call, launched: SessionWithTask): Promise<SessionWithTask> {
  const isHeld = ({ state }: SessionWithTask): boolean =>
    ['queued', 'blocked', 'failed', 'stopped'].includes(state);
  let session = launched;
  let task: Message | undefined = launched.task;
  for (const deadline = Date.now() + START_WAIT_MS; task && !isHeld(session) && Date.now() < deadline;) {
    task = await call('message.wait', { id: task.id, until: 'submission', patienceMs: LOOK_MS });
    session = await call('session.get', { session: session.id });
    if (task.state === 'delivered' || !isOpen(task)) break;
  }
  const cause =
    task?.state === 'queued'
      ? (session.failure?.message ?? (session.state === 'stopped' ? 'it stopped' : undefined))
      : task?.state === 'unanswered'
        ? undefined
        : task?.error?.message;
  if (cause)
    throw new MusterError(
      'DELIVERY_FAILED',
      `"${session.title}" (${session.id}) did not take its task: ${cause}`,
    );
  return { ...session, task };
}

export const launch = verb({
  name: 'launch',
  summary: 'Add a session, start it and give it a task',
  details:
    "It returns once the agent has taken the task, or is queued or held by a dialog. Run inside a session, it makes a child: in the parent's group, with access to its folder, and the parent is told when it is done, fails or needs input.",
  arguments: addArguments,
  flags: {
    ...addFlags,
    ...attachFlag,
    wait: {
      help: "wait for the task's reply, and print it",
      negated: 'return as soon as it is started or queued',
    },
    timeout: timeoutFlag,
    ...progressFlag,
  },
  quiet: 'the new id, or the reply',
  examples: [
    'muster launch ~/code/api -c claude -m "Fix the failing tests"',
    'muster launch -w fix/login -c claude -m "Fix the login redirect"',
    'muster launch -c codex -m "Review the last commit" --wait',
  ],
  async run(input, context) {
    const fields = await addInput(input, context.call);
    if (input.attach && input.wait)
      throw new MusterError('INVALID_INPUT', 'Give --attach or --wait, not both.');
    if (input.attach) return addAndAttach(context.call, fields);
    if (input.wait && !fields.task)
      throw new MusterError('INVALID_INPUT', '--wait needs a task to wait for. Give one with -m.');
    const replyTimeoutMs = input.wait ? timeoutOf(input.timeout) : undefined;
    const launched = await addSession(context.call, { ...fields, replyTimeoutMs, callerEnv, start: true });
    if (input.wait && launched.task) {
      const answered = await follow(context, launched.task, 'reply', input);
      return replyReport(answered, sessionJson(await context.call('session.get', { session: launched.id })));
    }
    const session = input.wait === false ? launched : await untilUnderWay(context.call, launched);
    const { task } = session;
    const note =
      task && task.state !== 'delivered' && task.heldBy ? ` Its task waits, as ${task.heldBy}` : '';
    const json = { ...(task && messageJson(task)), ...sessionJson(session), session_id: session.id };
    return { ...done(`Launched "${session.title}" (${session.id}).${note}`, json), quiet: session.id };
  },
});

export const consult = verb({
  name: 'consult',
  summary: 'Put one question to a new agent, print its answer, and remove it',
  details: 'If it asks for permission meanwhile, it shows in the window like any other session.',
  arguments: { tool: { help: 'the agent, such as codex', names: 'tool' }, text: textArgument },
  flags: newAgentFlags,
  quiet: 'the answer',
  examples: ['muster consult codex "Is this retry loop correct? See src/retry.ts"'],
  async run(input, context) {
    const question = await messageText(input.text, input.messageFile);
    return replyReport(await askNewAgent(context, `consult ${input.tool}`, question, input));
  },
});
