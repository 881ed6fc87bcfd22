import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Action, HttpError } from './steps.ts';

/** One entry of the history that an agent sent, without the context that the agent adds by itself. */
export interface Entry {
  type: 'prompt' | 'reply' | 'call' | 'result';
  /** For a call, the tool's name. */
  text: string;
}

export interface ParsedRequest {
  history: Entry[];
  /** The tools on offer. */
  tools: string[];
  /** Set for a request that is no turn of the conversation, such as one for a title. */
  sideAnswer?: string;
  /** Nothing but its lack of tools says that it is no turn. */
  mayBeTurn?: boolean;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

export interface ReplyWriter {
  text(text: string): void;
  reasoning(text: string): void;
  call(call: ToolCall): void;
  end(): void;
}

/** One vendor's HTTP format, and the tools of the agents that speak it. */
export interface Wire<Body = never> {
  name: 'anthropic' | 'responses' | 'gemini' | 'chat';
  path: RegExp;
  parse(body: Body): ParsedRequest;
  toolCall(action: Exclude<Action, { type: 'tool' }>): ToolCall;
  error(error: HttpError): { body: object; headers?: Record<string, string> };
  reply(response: ServerResponse, body: Body, url: string): ReplyWriter;
}

export const TITLE = 'Mock conversation';
export const SUMMARY = 'Summary of the conversation so far.';
export const SUB_AGENT_LABEL = 'Help with the task';
/** What every response costs. The four do not overlap, and `REASONING_TOKENS` are part of the output. */
export const USAGE = { input: 100, cacheRead: 4000, cacheWrite: 300, output: 12 };
export const REASONING_TOKENS = 5;
/** For the wires that count cached tokens as input. */
export const WHOLE_INPUT = USAGE.input + USAGE.cacheRead + USAGE.cacheWrite;

export const newId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll('-', '')}`;

export type Content = string | { text?: string }[] | null | undefined;

/** The texts of a message's content, which most wires allow as a string or as parts. */
export function textsOf(content: Content): string[] {
  const texts = typeof content === 'string' ? [content] : (content ?? []).map((part) => part.text ?? '');
  return texts.filter(Boolean);
}

export const entries = (type: Entry['type'], texts: string[]): Entry[] =>
  texts.map((text) => ({ type, text }));

export const lastPrompt = (history: Entry[]): string =>
  history.findLast((entry) => entry.type === 'prompt')?.text ?? '';

export const labelled = (options: string[]): { label: string; description: string }[] =>
  options.map((label) => ({ label, description: `Choose ${label}` }));

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Writes one server-sent event, named after its `type` where it has one. */
export function sendEvent(response: ServerResponse, data: Record<string, unknown> | string): void {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (typeof data !== 'string' && data.type) response.write(`event: ${data.type}\n`);
  response.write(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
}
