import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Client } from '../client/client.ts';
import { toErrorData } from '../shared/errors.ts';

export interface ToolContext {
  engine: Client;
  /** Aborts when the client cancels the call, or goes away. */
  signal: AbortSignal;
  progress(message: string): void;
}

interface Tool<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  /** Clients ask their user before any call that is not read-only. */
  isReadOnly?: true;
  /** Text is passed on as it is, and anything else as JSON. */
  run(input: z.output<z.ZodObject<Shape>>, context: ToolContext): Promise<string | object>;
}

export const target = z.string().min(1).describe('An agent’s name or id, as `list` gives it');
export const timeoutSeconds = z
  .int()
  .min(1)
  .max(3600)
  .default(600)
  .describe('How long to wait before giving up');

const result = (text: string, isError = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  isError,
});

/** Gives every tool the same handling of input, progress and errors. */
export class Toolbox {
  readonly #server: McpServer;
  readonly #engine: Client;
  readonly #running = new Set<Promise<unknown>>();

  constructor(server: McpServer, engine: Client) {
    this.#server = server;
    this.#engine = engine;
  }

  add<Shape extends z.ZodRawShape>(name: string, tool: Tool<Shape>): void {
    const annotations: ToolAnnotations = { readOnlyHint: !!tool.isReadOnly, openWorldHint: !tool.isReadOnly };
    // Strict, so that a command or a variable is refused rather than silently dropped.
    const inputSchema: z.ZodType = z.strictObject(tool.input);
    const settings = { description: tool.description, inputSchema, annotations };
    this.#server.registerTool(name, settings, (input, { signal, _meta, sendNotification }) => {
      const progressToken = _meta?.progressToken;
      let count = 0;
      const progress = (message: string): void => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++count, message };
        // It fails only when the client has gone, which ends the call too.
        sendNotification({ method: 'notifications/progress', params }).catch(() => {});
      };
      const running = tool
        .run(input as z.output<z.ZodObject<Shape>>, { engine: this.#engine, signal, progress })
        .then(
          (value) => result(typeof value === 'string' ? value : JSON.stringify(value)),
          (error: unknown) => {
            const { code, message } = toErrorData(error);
            return result(`${code}: ${message}`, true);
          },
        )
        .finally(() => this.#running.delete(running));
      this.#running.add(running);
      return running;
    });
  }

  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }
}
