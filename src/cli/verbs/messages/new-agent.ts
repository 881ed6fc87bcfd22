import { MusterError } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/message.ts';
import { callerEnv, currentFolder, folderRef, launchFlags } from '../../inputs.ts';
import type { Context, Flags, FlagValues } from '../../verb.ts';
import { follow } from './follow.ts';
import { messageFileFlag, progressFlag, timeoutFlag, timeoutOf } from './message-input.ts';

export const newAgentFlags = {
  path: { value: 'folder', help: 'the folder that it works in; by default the current one' },
  model: launchFlags.model,
  messageFile: messageFileFlag,
  timeout: { ...timeoutFlag, short: 't' },
  ...progressFlag,
} satisfies Flags;

/** Puts one question to an agent that is started for it and removed afterwards. */
export async function askNewAgent(
  context: Context,
  title: string,
  question: string,
  input: FlagValues<typeof newAgentFlags> & { tool?: string; quiet?: boolean },
): Promise<Message> {
  const { id, task } = await context.call('session.add', {
    model: input.model,
    path: folderRef(input.path) ?? currentFolder(),
    command: input.tool,
    title,
    task: question,
    assertDone: false,
    replyTimeoutMs: timeoutOf(input.timeout),
    silent: true,
    callerEnv,
    start: true,
  });
  try {
    if (!task) throw new MusterError('INVALID_INPUT', 'There is no question.');
    return await follow(context, task, 'reply', input);
  } finally {
    await context.call('session.remove', { session: id, force: true });
  }
}
