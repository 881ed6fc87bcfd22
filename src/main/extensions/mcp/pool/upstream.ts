import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { Readable, Transform, type Writable } from 'node:stream';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { messageOf } from '../../../../shared/errors.ts';
import type { McpDefinition } from '../../../../shared/mcp.ts';
import { redact } from '../../../config/mcp-secrets.ts';
import type { ServerSpec } from './protocol.ts';

const MAX_MESSAGE_BYTES = 32 * 2 ** 20;
const KEPT_STDERR_CHARS = 20_000;
const SHOWN_CHARS = 600;
const LAST_WORDS_MS = 1000;
/**
 * Ends a process group once its input closes, which the kernel sees to even if this process is killed.
 * A server gets a second to leave by itself, and two after SIGTERM.
 */
const REAPER = `read _
for signal in 0 TERM; do
  kill -s $signal -- -$0 || exit 0
  for _ in 1 2 3 4 5 6 7 8 9 10; do kill -s 0 -- -$0 || exit 0; [ $signal = 0 ] && sleep 0.1 || sleep 0.2; done
done
kill -s KILL -- -$0`;

export interface Upstream {
  transport: Transport;
  pid?: number;
  /** How its process ended, once it has. */
  ending(): string | undefined;
  /** Resolves when nothing is left of it. */
  close(): Promise<void>;
}

/** The SDK copies all that it holds at each chunk, so a long line is gathered first. */
function wholeLines(): Transform {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (!chunk.includes('\n') && bytes <= MAX_MESSAGE_BYTES) return done();
      bytes = 0;
      done(null, Buffer.concat(chunks.splice(0)));
    },
  });
}

/** MCP's lines of JSON over any two streams. A stream that fails also closes, which its owner sees. */
export function linesOver(input: Readable, output: Writable): Transport {
  const lines = input.on('error', () => {}).pipe(wholeLines());
  return new StdioServerTransport(lines, output, { maxBufferSize: MAX_MESSAGE_BYTES });
}

/** An error in words that hold no secret. */
export function explain(error: unknown, server: McpDefinition): string {
  const { cause, code } = error as { cause?: unknown; code?: unknown };
  if (code === 401 || code === 403)
    return `it refused the credentials (HTTP ${code}). Check its headers; a server that uses OAuth is signed in to from the agent.`;
  const status = typeof code === 'number' && code > 0 ? ` (HTTP ${code})` : '';
  return (
    redact(`${messageOf(error)}${cause ? `: ${messageOf(cause)}` : ''}`, server).slice(0, SHOWN_CHARS) +
    status
  );
}

function reach({ transport: kind, url: address = '', headers }: McpDefinition): Upstream {
  const url = new URL(address);
  const credentials = url.username && btoa(decodeURIComponent(`${url.username}:${url.password}`));
  url.username = url.password = '';
  const requestInit = {
    headers: { ...(credentials && { Authorization: `Basic ${credentials}` }), ...headers },
  };
  const transport = new (kind === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(url, {
    requestInit,
  });
  async function close(): Promise<void> {
    const giveUp = setTimeout(() => void transport.close(), 1000);
    if ('terminateSession' in transport) await transport.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await transport.close();
  }
  return { transport, ending: () => undefined, close };
}

/** The SDK's own client transport would leave behind what a server has started, as `npx` does. */
export function startProcess({ server, baseEnv }: ServerSpec, speaksHttp = false): Upstream {
  const { command = '', args, cwd } = server;
  const child = spawn(command, args, { cwd, env: { ...baseEnv, ...server.env }, detached: true });
  const reaper =
    child.pid === undefined
      ? undefined
      : spawn('/bin/sh', ['-c', REAPER, String(child.pid)], {
          env: { PATH: baseEnv.PATH },
          cwd: '/',
          detached: true,
          stdio: ['pipe', 'ignore', 'ignore'],
        });
  const reaped = new Promise((resolve) =>
    reaper ? reaper.once('exit', resolve).once('error', resolve) : resolve(0),
  );
  const transport = linesOver(speaksHttp ? Readable.from([]) : child.stdout, child.stdin);
  if (speaksHttp) child.stdout.resume();
  let said = '';
  let ending: string | undefined;
  const end = (cause: string): void => {
    if (ending) return;
    ending = `${cause}. ${redact(said, server).trim().slice(-SHOWN_CHARS)}`.trim();
    void transport.close();
  };
  for (const input of [child.stdin, reaper?.stdin]) input?.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text) => (said = (said + text).slice(-KEPT_STDERR_CHARS)));
  child.once('error', () =>
    end(
      cwd && !existsSync(cwd)
        ? `its folder ${cwd} does not exist`
        : `"${redact(command, server)}" was not found or is not executable`,
    ),
  );
  child.once('exit', (code, signal) => {
    reaper?.stdin.end();
    const tell = (): void => end(signal ? `it was ended by ${signal}` : `it exited with code ${code}`);
    child.once('close', tell);
    // What it has left behind may hold its output open.
    setTimeout(tell, LAST_WORDS_MS).unref();
  });
  return {
    transport,
    pid: child.pid,
    ending: () => ending,
    async close() {
      child.stdin.end();
      reaper?.stdin.end();
      await reaped;
    },
  };
}

export const openUpstream = (spec: ServerSpec): Upstream =>
  spec.server.transport === 'stdio' ? startProcess(spec) : reach(spec.server);
