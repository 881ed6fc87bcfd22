import { z } from 'zod';
import { withEdits } from '../edits.ts';
import type { AskedQuestion, Signal } from '../signals.ts';
import { oneLine } from '../text.ts';
import { choiceQuestion, choiceSchema, describeToolCall, permissionQuestion } from '../tool-summary.ts';
import { editsOf } from './edits.ts';

export const HOOK_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'Interrupt',
  'PostCompact',
] as const;

const payloadSchema = z.object({
  hook_event_name: z.enum(HOOK_EVENTS),
  session_id: z.string(),
  /** Set in a sub-agent's hooks. */
  agent_id: z.string().nullish(),
  /** Null in a side conversation, which is never saved. */
  transcript_path: z.string().nullish(),
  prompt: z.string().optional(),
  tool_name: z.string().default(''),
  tool_input: z.unknown().optional(),
  last_assistant_message: z.string().nullish(),
});

const userInput = z.object({ questions: z.array(choiceSchema) });

function questionIn(tool: string, input: unknown): AskedQuestion | undefined {
  const first = tool === 'request_user_input' ? userInput.safeParse(input).data?.questions[0] : undefined;
  return first && choiceQuestion(first);
}

/** An edit comes as a `command` that holds the whole patch, and is told by its files. */
function patchIn(tool: string, input: unknown): { summary: string; detail: string } | undefined {
  const patch = tool === 'apply_patch' && z.object({ command: z.string() }).safeParse(input).data?.command;
  if (!patch) return undefined;
  const files = [...patch.matchAll(/^\*\*\* \w+ File: (?:.*\/)?(.+)$/gm)].map((match) => match[1]);
  return { summary: oneLine(`Edit ${files.join(', ')}`), detail: patch };
}

export function readHook(payload: unknown): Signal[] {
  const hook = payloadSchema.safeParse(payload).data;
  if (!hook) return [];
  const { hook_event_name: event, tool_name: tool, tool_input: input } = hook;
  const patch = patchIn(tool, input);
  if (event === 'PermissionRequest') {
    const question = patch
      ? { kind: 'permission' as const, tool, ...patch, ...withEdits(editsOf(patch.detail)) }
      : permissionQuestion(tool, input);
    return [{ kind: 'asked', question }];
  }
  if (hook.agent_id) {
    const { transcript_path: transcriptPath } = hook;
    return event === 'UserPromptSubmit' && transcriptPath ? [{ kind: 'sub-agent', transcriptPath }] : [];
  }

  switch (event) {
    case 'UserPromptSubmit': {
      const prompted: Signal = { kind: 'prompted', text: hook.prompt };
      return hook.transcript_path ? [{ kind: 'conversation', id: hook.session_id }, prompted] : [prompted];
    }
    case 'PreToolUse': {
      const question = questionIn(tool, input);
      if (question) return [{ kind: 'asked', question }];
      return [{ kind: 'activity', text: patch?.summary ?? describeToolCall(tool, input) }];
    }
    case 'PostToolUse':
      return [{ kind: 'activity' }];
    case 'Stop':
      // Codex is at work until all its Stop hooks have returned, so its report or its screen says when it is idle.
      return [
        {
          kind: 'ended',
          outcome: { kind: 'reply', text: hook.last_assistant_message ?? '' },
          backgroundWork: true,
        },
      ];
    case 'PostCompact':
      return [{ kind: 'compacted' }];
    case 'Interrupt':
      return [{ kind: 'ended', outcome: { kind: 'interrupted' } }];
  }
}
