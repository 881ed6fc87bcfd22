import { randomUUID } from 'node:crypto';
import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { installSkill } from '../skill.ts';
import { askFirstArgs } from './ask-first.ts';
import { EXTENSION } from './extension.ts';
import { mcpArgs } from './mcp.ts';

const SUBCOMMAND = /^(install|remove|uninstall|update|list|config|auth|mcp)$/;

/** Where the user's arguments choose a conversation. */
function choicesIn(userArgs: string[]): number[] {
  return userArgs.flatMap((arg, at) => {
    if (/^--(session|session-id|fork)$/.test(arg)) return [at, at + 1];
    return /^(-c|--continue|-r|--resume|--(session|session-id|fork)=.*)$/.test(arg) ? [at] : [];
  });
}

function conversationArgs({ conversation, userArgs }: LaunchRequest): LaunchAdditions {
  if (conversation.kind === 'new') return { args: [] };
  const omittedUserArgs = choicesIn(userArgs);
  // By path: an id that belongs to another folder makes Pi ask, or begin a blank conversation.
  if (conversation.kind === 'resume')
    return { args: ['--session', conversation.transcriptPath], omittedUserArgs };
  const conversationId = randomUUID();
  const args = ['--fork', conversation.transcriptPath, '--session-id', conversationId];
  return { args, omittedUserArgs, conversationId };
}

export function launch(request: LaunchRequest): LaunchAdditions {
  const { model, task, hookCommand, userArgs } = request;
  if (SUBCOMMAND.test(userArgs[0] ?? '')) return { args: [] };
  const conversation = conversationArgs(request);
  return {
    ...conversation,
    args: [
      ...(model ? ['--model', model] : []),
      ...(hookCommand ? ['--extension', request.installFile('muster-pi.js', EXTENSION)] : []),
      ...(request.teamwork ? ['--skill', installSkill(request)] : []),
      ...askFirstArgs(request),
      ...mcpArgs(request),
      ...conversation.args,
      // Even after `--`, `@` names a file and `/` a command.
      ...(task ? ['--', task.replace(/^[@/]/, ' $&')] : []),
    ],
    env: { PI_PROGRAM_STATUS: '1' },
    passesTask: true,
  };
}
