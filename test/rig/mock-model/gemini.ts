import {
  entries,
  labelled,
  REASONING_TOKENS,
  sendEvent,
  sendJson,
  SUMMARY,
  textsOf,
  USAGE,
  WHOLE_INPUT,
} from './wire.ts';
import type { Entry, Wire } from './wire.ts';

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: { name: string; args: object };
  functionResponse?: { response: { output?: string; error?: string } };
}

interface Body {
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
  generationConfig?: { responseMimeType?: string };
}

const INJECTED = /^\s*<(session_context|hook_context)>/;

/** One object that serves each question that the CLI asks in JSON: routing, next speaker, loop detection. */
const VERDICT = JSON.stringify({
  reasoning: 'Mock verdict.',
  complexity_reasoning: 'Mock verdict.',
  complexity_score: 10,
  model_choice: 'flash',
  next_speaker: 'user',
  unproductive_state_confidence: 0,
});

const STATUSES = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
};

const DAILY_QUOTA = {
  '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
  violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
};

const toolsOf = ({ tools = [] }: Body): string[] =>
  tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name);

function entriesOf(role: string, part: Part): Entry[] {
  if (part.functionCall) return entries('call', [part.functionCall.name]);
  const result = part.functionResponse?.response;
  if (result) return entries('result', [result.output ?? result.error ?? '']);
  if (!part.text || part.thought || INJECTED.test(part.text)) return [];
  return entries(role === 'user' ? 'prompt' : 'reply', [part.text]);
}

/** Gemini's generateContent, streamed or whole, as Gemini CLI speaks it. */
export const gemini: Wire<Body> = {
  name: 'gemini',
  path: /:(streamG|g)enerateContent$/,

  parse(body) {
    const history = body.contents.flatMap(({ role, parts }) =>
      parts.flatMap((part) => entriesOf(role, part)),
    );
    const tools = toolsOf(body);
    if (tools.length > 0) return { history, tools };
    const wantsJson = body.generationConfig?.responseMimeType === 'application/json';
    return { history, tools, sideAnswer: wantsJson ? VERDICT : SUMMARY, mayBeTurn: !wantsJson };
  },

  toolCall(action) {
    switch (action.type) {
      case 'shell':
        return { name: 'run_shell_command', input: { command: action.command } };
      case 'question': {
        const question = { question: action.text, header: 'Choice', options: labelled(action.options) };
        return { name: 'ask_user', input: { questions: [{ ...question, type: 'choice' }] } };
      }
      case 'subAgent':
        return { name: 'invoke_agent', input: { agent_name: 'generalist', prompt: action.prompt } };
    }
  },

  error: ({ status, message }) => ({
    body: {
      error: {
        code: status,
        status: STATUSES[status],
        message,
        details: status === 429 ? [DAILY_QUOTA] : [],
      },
    },
  }),

  reply(response, body, url) {
    const streams = url.includes(':stream');
    const parts: Part[] = [];
    const send = (part: Part): void => {
      if (streams) sendEvent(response, { candidates: [{ content: { role: 'model', parts: [part] } }] });
      parts.push(part);
    };
    return {
      text: (text) => send({ text }),
      reasoning: (text) => send({ text, thought: true }),
      call: ({ name, input }) => send({ functionCall: { name, args: input } }),
      end() {
        // A sub-agent's last words count only as the argument of this tool.
        if (toolsOf(body).includes('complete_task') && !parts.at(-1)?.functionCall) {
          const result = textsOf(parts.filter((part) => !part.thought)).join('');
          send({ functionCall: { name: 'complete_task', args: { result: { response: result } } } });
        }
        const last = {
          candidates: [{ content: { role: 'model', parts: streams ? [] : parts }, finishReason: 'STOP' }],
          usageMetadata: {
            promptTokenCount: WHOLE_INPUT,
            cachedContentTokenCount: USAGE.cacheRead,
            candidatesTokenCount: USAGE.output - REASONING_TOKENS,
            thoughtsTokenCount: REASONING_TOKENS,
            totalTokenCount: WHOLE_INPUT + USAGE.output,
          },
        };
        if (!streams) return sendJson(response, 200, last);
        sendEvent(response, last);
        response.end();
      },
    };
  },
};
