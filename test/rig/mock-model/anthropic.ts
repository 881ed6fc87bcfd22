import {
  entries,
  labelled,
  lastPrompt,
  newId,
  sendEvent,
  SUB_AGENT_LABEL,
  SUMMARY,
  textsOf,
  TITLE,
  USAGE,
} from './wire.ts';
import type { Content, Entry, Wire } from './wire.ts';

interface Block {
  type: string;
  text?: string;
  name?: string;
  content?: Content;
}

interface Body {
  model: string;
  messages: { role: string; content: string | Block[] }[];
  tools?: { name: string }[];
  output_config?: { format?: object };
}

const INJECTED = /^\s*(<system-reminder>|<local-command-|<command-name>|\[Request interrupted by user)/;

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  500: 'api_error',
};

function entriesOf(role: string, block: Block): Entry[] {
  if (block.type === 'tool_use') return entries('call', [block.name ?? '']);
  if (block.type === 'tool_result') return entries('result', [textsOf(block.content).join('\n')]);
  if (!block.text || role === 'system' || INJECTED.test(block.text)) return [];
  return entries(role === 'user' ? 'prompt' : 'reply', [
    block.text.replace(/\n*<\/?pasted_content[^>]*>\n?/g, ''),
  ]);
}

/** Anthropic Messages, as Claude Code speaks it. */
export const anthropic: Wire<Body> = {
  name: 'anthropic',
  path: /^\/v1\/messages$/,

  parse(body) {
    const history = body.messages.flatMap(({ role, content }) =>
      (typeof content === 'string' ? [{ type: 'text', text: content }] : content).flatMap((block) =>
        entriesOf(role, block),
      ),
    );
    const tools = (body.tools ?? []).map(({ name }) => name);
    const prompt = lastPrompt(history);
    const request = { history, tools };
    if (prompt.startsWith('CRITICAL: Respond with TEXT ONLY')) {
      return { ...request, sideAnswer: `<summary>${SUMMARY}</summary>` };
    }
    if (tools.length > 0) return request;
    if (body.output_config?.format) return { ...request, sideAnswer: JSON.stringify({ title: TITLE }) };
    return { ...request, sideAnswer: TITLE, mayBeTurn: true };
  },

  toolCall(action) {
    switch (action.type) {
      case 'shell':
        return { name: 'Bash', input: { command: action.command } };
      case 'question': {
        const question = { question: action.text, header: 'Choice', options: labelled(action.options) };
        return { name: 'AskUserQuestion', input: { questions: [{ ...question, multiSelect: false }] } };
      }
      case 'subAgent':
        return {
          name: 'Agent',
          input: { description: SUB_AGENT_LABEL, prompt: action.prompt, subagent_type: 'general-purpose' },
        };
    }
  },

  error: ({ status, message }) => ({
    body: { type: 'error', error: { type: ERROR_TYPES[status], message } },
    headers: { 'x-should-retry': String(status === 500) },
  }),

  reply(response, { model }) {
    let index = -1;
    let open: string | undefined;
    const closeBlock = (): void => {
      if (open) sendEvent(response, { type: 'content_block_stop', index });
    };
    const openBlock = (block: { type: string; [key: string]: unknown }): void => {
      closeBlock();
      open = block.type;
      sendEvent(response, { type: 'content_block_start', index: ++index, content_block: block });
    };
    const delta = (delta: object): void => sendEvent(response, { type: 'content_block_delta', index, delta });

    const usage = {
      input_tokens: USAGE.input,
      cache_read_input_tokens: USAGE.cacheRead,
      cache_creation_input_tokens: USAGE.cacheWrite,
      output_tokens: 0,
    };
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage };
    sendEvent(response, { type: 'message_start', message });
    return {
      text(text) {
        if (open !== 'text') openBlock({ type: 'text', text: '' });
        delta({ type: 'text_delta', text });
      },
      reasoning(thinking) {
        openBlock({ type: 'thinking', thinking: '', signature: '' });
        delta({ type: 'thinking_delta', thinking });
        delta({ type: 'signature_delta', signature: 'bW9jaw==' });
      },
      call({ name, input }) {
        openBlock({ type: 'tool_use', id: newId('toolu'), name, input: {} });
        delta({ type: 'input_json_delta', partial_json: JSON.stringify(input) });
      },
      end() {
        closeBlock();
        sendEvent(response, {
          type: 'message_delta',
          delta: { stop_reason: open === 'tool_use' ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: USAGE.output },
        });
        sendEvent(response, { type: 'message_stop' });
        response.end();
      },
    };
  },
};
