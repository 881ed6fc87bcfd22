import {
  entries,
  labelled,
  lastPrompt,
  newId,
  REASONING_TOKENS,
  sendEvent,
  SUMMARY,
  textsOf,
  TITLE,
  USAGE,
  WHOLE_INPUT,
} from './wire.ts';
import { PREAPPROVED } from './steps.ts';
import type { Content, Entry, Wire } from './wire.ts';

interface Tool {
  type: string;
  name?: string;
  /** The members of a namespace. */
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  name?: string;
  content?: Content;
  output?: Content;
  tools?: Tool[];
}

interface Body {
  input: Item[];
  tools?: Tool[];
  text?: { format?: object };
}

const INJECTED = /^\s*(<(environment_context|turn_aborted|subagent_notification|user_\w+)>|# AGENTS\.md)/;

const ERRORS = {
  400: { type: 'invalid_request_error' },
  401: { type: 'invalid_request_error', code: 'invalid_api_key' },
  429: { type: 'usage_limit_reached' },
  500: { type: 'server_error' },
};

function entriesOf(item: Item): Entry[] {
  if (item.type?.endsWith('_call')) return entries('call', [item.name ?? '']);
  if (item.type?.endsWith('_call_output')) return entries('result', [textsOf(item.output).join('\n')]);
  if (item.role === 'assistant') return entries('reply', textsOf(item.content));
  if (item.role !== 'user') return [];
  return entries('prompt', textsOf(item.content)).filter(({ text }) => !INJECTED.test(text));
}

const toolNames = (tools: Tool[] = [], prefix = ''): string[] =>
  tools.flatMap(({ type, name = type, tools }) => (tools ? toolNames(tools, `${name}.`) : prefix + name));

/** OpenAI Responses, as Codex speaks it. A tool in a namespace is named `namespace.tool`. */
export const responses: Wire<Body> = {
  name: 'responses',
  path: /^\/v1\/responses$/,

  parse(body) {
    const history = body.input.flatMap(entriesOf);
    const request = { history, tools: [body, ...body.input].flatMap(({ tools }) => toolNames(tools)) };
    if (body.text?.format) return { ...request, sideAnswer: JSON.stringify({ title: TITLE }) };
    const compacts = lastPrompt(history).includes('CONTEXT CHECKPOINT COMPACTION');
    return compacts ? { ...request, sideAnswer: SUMMARY } : request;
  },

  toolCall(action) {
    switch (action.type) {
      case 'shell': {
        const escalation = { sandbox_permissions: 'require_escalated', justification: 'The task needs it.' };
        const asks = !action.command.startsWith(PREAPPROVED);
        return { name: 'exec_command', input: { cmd: action.command, ...(asks && escalation) } };
      }
      case 'question': {
        const question = { id: 'choice', header: 'Choice', question: action.text };
        const questions = [{ ...question, options: labelled(action.options) }];
        return { name: 'message_user.request_user_input', input: { questions } };
      }
      case 'subAgent':
        return { name: 'multi_agent_v1.spawn_agent', input: { message: action.prompt } };
    }
  },

  error: ({ status, message, resetsAt }) => ({
    body: { error: { ...ERRORS[status], message, resets_at: resetsAt && resetsAt / 1000 } },
  }),

  reply(response) {
    const id = newId('resp');
    let message: { id: string; text: string } | undefined;
    const messageItem = (id: string, text: string): object => ({
      type: 'message',
      role: 'assistant',
      id,
      content: [{ type: 'output_text', text }],
    });
    const closeMessage = (): void => {
      if (!message) return;
      sendEvent(response, { type: 'response.output_item.done', item: messageItem(message.id, message.text) });
      message = undefined;
    };
    const sendItem = (item: object): void => {
      closeMessage();
      sendEvent(response, { type: 'response.output_item.done', item });
    };

    sendEvent(response, { type: 'response.created', response: { id } });
    return {
      text(delta) {
        if (!message) {
          message = { id: newId('msg'), text: '' };
          sendEvent(response, { type: 'response.output_item.added', item: messageItem(message.id, '') });
        }
        message.text += delta;
        sendEvent(response, { type: 'response.output_text.delta', delta });
      },
      reasoning(text) {
        const summary = [{ type: 'summary_text', text }];
        sendItem({ type: 'reasoning', id: newId('rs'), summary, encrypted_content: 'bW9jaw==' });
      },
      call(call) {
        const [name, namespace] = call.name.split('.').reverse();
        const args = JSON.stringify(call.input);
        sendItem({ type: 'function_call', call_id: newId('call'), namespace, name, arguments: args });
      },
      end() {
        closeMessage();
        const usage = {
          input_tokens: WHOLE_INPUT,
          input_tokens_details: { cached_tokens: USAGE.cacheRead, cache_write_tokens: USAGE.cacheWrite },
          output_tokens: USAGE.output,
          output_tokens_details: { reasoning_tokens: REASONING_TOKENS },
          total_tokens: WHOLE_INPUT + USAGE.output,
        };
        sendEvent(response, { type: 'response.completed', response: { id, usage } });
        response.end();
      },
    };
  },
};
