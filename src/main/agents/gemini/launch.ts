import { randomUUID } from 'node:crypto';
import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { hasFlag, positionsOfFlags, valueOfFlag } from '../flags.ts';
import { askFirstArgs, bypassArgs } from './ask-first.ts';
import { CONTEXT_FILE, CONTEXT_VARIABLE, EXTENSION_NAME, HOOK_VARIABLE } from './extension.ts';
import { extensionFor, serverVariables } from './mcp.ts';

const SUBCOMMAND = /^(mcp|extensions?|skills?|hooks?|gemma|models?)$/;
/** Gemini takes only one of these, once. */
const CONVERSATION_FLAGS = ['--resume', '-r', '--session-id', '--session-file'];

function conversationArgs({ conversation, userArgs, hookCommand }: LaunchRequest): LaunchAdditions {
  if (conversation.kind === 'resume') return { args: ['--resume', conversation.id] };
  if (conversation.kind === 'fork') return { args: ['--session-file', conversation.transcriptPath] };
  // Gemini restarts itself with the same arguments, and then refuses an id that has history. A hook names it instead.
  if (hookCommand || hasFlag(userArgs, ...CONVERSATION_FLAGS)) return { args: [] };
  const conversationId = randomUUID();
  return { args: ['--session-id', conversationId], conversationId };
}

/** A list of extensions leaves out all others. */
function extensionArgs({ userArgs, hookCommand, mcpServers = [] }: LaunchRequest): string[] {
  const listed = valueOfFlag(userArgs, '--extensions') ?? valueOfFlag(userArgs, '-e');
  const ours = [
    ...(hookCommand ? [EXTENSION_NAME] : []),
    ...mcpServers.map(({ name }) => extensionFor(name)),
  ];
  return listed && listed !== 'none' ? ours.flatMap((name) => ['--extensions', name]) : [];
}

/** The first task is typed: as an argument it would be sent under the trust dialog, and again after the restart. */
export function launch(request: LaunchRequest): LaunchAdditions {
  const { userArgs, model, hookCommand } = request;
  if (SUBCOMMAND.test(userArgs[0] ?? '')) return { args: [] };
  const { args, conversationId } = conversationArgs(request);
  const modelArgs = model ? [`--model=${model}`] : [];
  // Gemini splits the value at commas, and so would open another folder.
  const folderArgs = request.extraFolders.flatMap((folder) =>
    folder.includes(',') ? [] : [`--include-directories=${folder}`],
  );
  const replaced = [
    ...(model ? ['--model', '-m'] : []),
    ...(request.conversation.kind === 'new' ? [] : CONVERSATION_FLAGS),
  ];
  return {
    args: [...modelArgs, ...folderArgs, ...extensionArgs(request), ...askFirstArgs(request), ...args],
    env: {
      ...(hookCommand && {
        [HOOK_VARIABLE]: hookCommand,
        [CONTEXT_VARIABLE]: request.teamwork ? CONTEXT_FILE : '',
      }),
      ...serverVariables(request.mcpServers ?? []),
    },
    conversationId,
    omittedUserArgs: [
      ...positionsOfFlags(userArgs, replaced),
      ...(request.askFirst ? bypassArgs(userArgs) : []),
    ],
  };
}

export function asPrompt(text: string): string {
  const opening = text
    .trim()
    .replace(/^@/, '\\@')
    .replace(/^[/?!]/, 'Task: $&');
  // Enter would add a line after a backslash, and pick a suggestion after an @ word.
  return /\\$|@\S*$/.test(opening.slice(-1000)) ? `${opening} ` : opening;
}
