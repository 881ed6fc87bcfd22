import {
  entries,
  labelled,
  newId,
  REASONING_TOKENS,
  sendEvent,
  SUB_AGENT_LABEL,
  SUMMARY,
  textsOf,
  TITLE,
  USAGE,
  WHOLE_INPUT,
} from './wire.ts';
import type { Content, Entry, Wire } from './wire.ts';

interface Named {
  function: { name: string };
}

interface Message {
  role: string;
  content: Content;
  tool_calls?: Named[];
}

interface Body {
  messages: Message[];
  tools?: Named[];
}

const ERRORS = {
  400: { type: 'invalid_request_error' },
  401: { type: 'invalid_request_error', code: 'invalid_api_key' },
  429: { type: 'insufficient_quota', code: 'insufficient_quota' },
  500: { type: 'server_error' },
};

const namesOf = (list: Named[] = []): string[] => list.map((item) => item.function.name);

function entriesOf({ role, content, tool_calls }: Message): Entry[] {
  const texts = textsOf(content);
  if (role === 'tool') return entries('result', [texts.join('\n')]);
  if (role === 'assistant') return [...entries('reply', texts), ...entries('call', namesOf(tool_calls))];
  if (role !== 'user') return [];
  return entries('prompt', texts).filter(({ text }) => !text.trimStart().startsWith('<system-reminder>'));
}

/** OpenAI chat completions, as OpenCode and Pi speak it. Pi has no question or sub-agent tool. */
export const chat: Wire<Body> = {
  name: 'chat',
  path: /^\/v1\/chat\/completions$/,

  parse(body) {
    const request = { history: body.messages.flatMap(entriesOf), tools: namesOf(body.tools) };
    if (request.tools.length > 0) return request;
    const wantsTitle = request.history[0]?.text.startsWith('Generate a title');
    return { ...request, sideAnswer: wantsTitle ? TITLE : SUMMARY, mayBeTurn: !wantsTitle };
  },

  toolCall(action) {
    switch (action.type) {
      case 'shell':
        return { name: 'bash', input: { command: action.command } };
      case 'question': {
        const question = { question: action.text, header: 'Choice', options: labelled(action.options) };
        return { name: 'question', input: { questions: [question] } };
      }
      case 'subAgent':
        return {
          name: 'task',
          input: { description: SUB_AGENT_LABEL, prompt: action.prompt, subagent_type: 'general' },
        };
    }
  },

  error: ({ status, message }) => ({
    body: { error: { ...ERRORS[status], message } },
    // OpenCode would spread its five retries over a minute.
    headers: { 'retry-after-ms': '100' },
  }),

  reply(response) {
    const id = newId('chatcmpl');
    let finish = 'stop';
    const send = (delta: object, finish_reason?: string): void =>
      sendEvent(response, { id, choices: [{ index: 0, delta, finish_reason }] });
    return {
      text: (content) => send({ content }),
      reasoning: (text) => send({ reasoning_content: text }),
      call({ name, input }) {
        finish = 'tool_calls';
        const call = { name, arguments: JSON.stringify(input) };
        send({ tool_calls: [{ index: 0, id: newId('call'), type: 'function', function: call }] });
      },
      end() {
        send({}, finish);
        const usage = {
          prompt_tokens: WHOLE_INPUT,
          prompt_tokens_details: { cached_tokens: USAGE.cacheRead, cache_write_tokens: USAGE.cacheWrite },
          completion_tokens: USAGE.output,
          completion_tokens_details: { reasoning_tokens: REASONING_TOKENS },
          total_tokens: WHOLE_INPUT + USAGE.output,
        };
        sendEvent(response, { id, choices: [], usage });
        sendEvent(response, '[DONE]');
        response.end();
      },
    };
  },
};
