import { z } from 'zod';
import { editOfDiff } from '../edits.ts';
import type { AskedQuestion, Signal } from '../signals.ts';
import { oneLine } from '../text.ts';
import { choiceQuestion, choiceSchema, describeToolCall, permissionQuestion } from '../tool-summary.ts';

export const HOOK_EVENTS = [
  'SessionStart',
  'BeforeAgent',
  'BeforeTool',
  'Notification',
  'AfterAgent',
] as const;

const NO_REPLY = '[no response text]';

const detailsSchema = z.object({
  type: z.string(),
  command: z.string().optional(),
  filePath: z.string().optional(),
  fileDiff: z.string().optional(),
  toolName: z.string().optional(),
  toolDisplayName: z.string().optional(),
});

const payloadSchema = z.object({
  hook_event_name: z.enum(HOOK_EVENTS),
  session_id: z.string(),
  prompt: z.string().optional(),
  prompt_response: z.string().default(NO_REPLY),
  tool_name: z.string().default(''),
  tool_input: z.unknown().optional(),
  notification_type: z.string().optional(),
  details: detailsSchema.optional(),
});

const askUserInput = z.object({ questions: z.array(choiceSchema) });

function beforeTool(tool: string, input: unknown): Signal {
  const [first] = askUserInput.safeParse(input).data?.questions ?? [];
  // Tools run side by side, so one may begin while another's dialog is up.
  if (tool !== 'ask_user' || !first)
    return { kind: 'activity', text: describeToolCall(tool, input), keepsPhase: true };
  return { kind: 'asked', question: choiceQuestion(first) };
}

function permissionOf(details: z.infer<typeof detailsSchema>): AskedQuestion {
  const { command, filePath, toolName, toolDisplayName = toolName } = details;
  if (command) return permissionQuestion('Shell', { command });
  if (filePath)
    return permissionQuestion(
      'Edit',
      { filePath },
      details.fileDiff ? [editOfDiff(filePath, details.fileDiff)] : undefined,
    );
  return toolName
    ? { kind: 'permission', summary: oneLine(`Use ${toolDisplayName}`), tool: toolName, marker: toolName }
    : { kind: 'permission', summary: 'Needs your permission', isVague: true };
}

export function readHook(payload: unknown): Signal[] {
  const hook = payloadSchema.safeParse(payload).data;
  if (!hook) return [];
  const conversation: Signal = { kind: 'conversation', id: hook.session_id };
  switch (hook.hook_event_name) {
    case 'SessionStart':
      // It comes before the prompt takes input, and under the trust dialog too.
      return [conversation];
    case 'BeforeAgent':
      return [conversation, { kind: 'prompted', text: hook.prompt }];
    case 'BeforeTool':
      return [beforeTool(hook.tool_name, hook.tool_input)];
    case 'Notification':
      return hook.notification_type === 'ToolPermission' && hook.details && hook.details.type !== 'ask_user'
        ? [{ kind: 'asked', question: permissionOf(hook.details) }]
        : [];
    case 'AfterAgent': {
      // The payload repeats parts of the reply, so the transcript comes first. The prompt is back only once
      // the user's own hooks are done, which the title tells.
      const text = hook.prompt_response === NO_REPLY ? '' : hook.prompt_response;
      return [{ kind: 'ended', fallback: { kind: 'reply', text }, backgroundWork: true }];
    }
  }
}
