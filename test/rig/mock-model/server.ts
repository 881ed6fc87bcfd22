import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';
import { nextSteps, scriptFor } from './script.ts';
import type { Script } from './script.ts';
import { say } from './steps.ts';
import type { Step } from './steps.ts';
import { lastPrompt, sendJson } from './wire.ts';
import type { Entry, ParsedRequest, ReplyWriter, Wire } from './wire.ts';

/** What an agent sent, the same for every wire. Each list covers the whole history, oldest first. */
export interface ModelRequest {
  wire: Wire['name'];
  /** The newest prompt. */
  prompt: string;
  prompts: string[];
  replies: string[];
  toolCalls: string[];
  toolResults: string[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The request as it came. */
  body: unknown;
}

export interface MockModel {
  /** `http://127.0.0.1:PORT` */
  url: string;
  /** Scripts the turn of every prompt that contains `match`. The newest script that matches wins. */
  on(match: string | RegExp, steps: Step[], options?: Pick<Script, 'withoutTools'>): void;
  /** Sent with every reply from now on, such as those that tell of rate limits. */
  headers: Map<string, string>;
  /** The requests of conversations' turns, in order. */
  requests: ModelRequest[];
  /** Those for titles, routing, summaries and compaction. */
  sideRequests: ModelRequest[];
  /** The newest request whose newest prompt contains `text`. */
  requestFor(text: string): ModelRequest | undefined;
  close(): Promise<void>;
}

const WIRES: Wire[] = [anthropic, responses, gemini, chat];

function describe(wire: Wire, { history, tools }: ParsedRequest, body: unknown): ModelRequest {
  const all = (type: Entry['type']): string[] =>
    history.filter((entry) => entry.type === type).map(({ text }) => text.trim());
  return {
    wire: wire.name,
    prompt: lastPrompt(history).trim(),
    prompts: all('prompt'),
    replies: all('reply'),
    toolCalls: all('call'),
    toolResults: all('result'),
    tools,
    body,
  };
}

async function play(
  steps: Step[],
  wire: Wire,
  response: ServerResponse,
  open: () => ReplyWriter,
): Promise<void> {
  let opened: ReplyWriter | undefined;
  const writer = (): ReplyWriter => (opened ??= open());
  for (const step of steps) {
    switch (step.type) {
      case 'gate':
        await step.pass();
        break;
      case 'error': {
        if (step.remaining-- <= 0) break;
        // Once a reply has begun, all that a server can do is drop the connection.
        if (response.headersSent) return void response.socket?.end();
        const { body, headers } = wire.error(step);
        return sendJson(response, step.status, body, headers);
      }
      case 'text':
      case 'reasoning':
        writer()[step.type](step.text);
        break;
      default:
        writer().call(step.type === 'tool' ? step : wire.toolCall(step));
    }
  }
  writer().end();
}

/** Starts a model server on loopback that speaks the wire formats of all five agents. */
export async function startMockModel(): Promise<MockModel> {
  const scripts: Script[] = [];
  const headers = new Map<string, string>();
  const requests: ModelRequest[] = [];
  const sideRequests: ModelRequest[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const wire = request.method === 'POST' && WIRES.find(({ path }) => path.test(pathname));
    if (!wire) return sendJson(response, 404, { error: { message: `The mock model has no ${pathname}.` } });

    const body = (await json(request)) as never;
    const parsed = wire.parse(body);
    const { history, mayBeTurn } = parsed;
    const isTurn = mayBeTurn && scriptFor(scripts, lastPrompt(history))?.withoutTools;
    const sideAnswer = isTurn ? undefined : parsed.sideAnswer;
    (sideAnswer === undefined ? requests : sideRequests).push(describe(wire, parsed, body));
    const steps = sideAnswer === undefined ? nextSteps(scripts, history) : [say(sideAnswer)];
    response.setHeaders(headers);
    await play(steps, wire, response, () => wire.reply(response, body, pathname));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else
        sendJson(response, 400, { error: { message: `The mock model cannot read this: ${error.message}` } });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    on: (match, steps, options) => void scripts.push({ match, steps, ...options }),
    headers,
    requests,
    sideRequests,
    requestFor: (text) => requests.findLast(({ prompt }) => prompt.includes(text)),
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
