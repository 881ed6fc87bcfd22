// An MCP server on the official SDK. With `--http` it listens on loopback, prints its address and wants DEMO_TOKEN.
import { spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { SubscribeRequestSchema, UnsubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const token = process.env.DEMO_TOKEN ?? '';
const held = new Map();
const cancelled = [];
const subscribed = new Set();

function demo() {
  const mcp = new McpServer(
    { name: 'demo', version: '1.0.0' },
    { capabilities: { resources: { subscribe: true } } },
  );
  const tool = (name, description, inputSchema, run) =>
    mcp.registerTool(name, { description, inputSchema }, async (input, extra) => ({
      content: [{ type: 'text', text: String(await run(input, extra)) }],
    }));
  const label = { label: z.string() };

  tool(
    'ping',
    'Answers with a digest of its token',
    {},
    () => `pong ${createHash('sha1').update(token).digest('hex')}`,
  );
  tool('state', 'Tells what this process knows', {}, () =>
    JSON.stringify({
      pid: process.pid,
      held: [...held.keys()],
      cancelled,
      subscribed: [...subscribed],
      env: process.env,
    }),
  );
  tool('echo', 'Repeats a label', label, (input) => input.label);
  tool('hold', 'Reports progress, and waits to be released', label, async (input, extra) => {
    const progressToken = extra._meta?.progressToken;
    if (progressToken !== undefined)
      await extra.sendNotification({
        method: 'notifications/progress',
        params: { progressToken, progress: 1, message: input.label },
      });
    await new Promise((resolve) => {
      held.set(input.label, resolve);
      extra.signal.addEventListener('abort', () => resolve(cancelled.push(input.label)));
    });
    held.delete(input.label);
    return input.label;
  });
  tool('release', 'Ends a hold', label, (input) => held.get(input.label)());
  tool('ask', 'Asks the user', label, async (input) => {
    const requestedSchema = { type: 'object', properties: { who: { type: 'string' } } };
    return (await mcp.server.elicitInput({ message: input.label, requestedSchema })).content.who;
  });
  tool('touch', 'Says that a resource has changed', label, (input) =>
    mcp.server.sendResourceUpdated({ uri: input.label }),
  );
  tool('crash', 'Exits', {}, () => process.exit(3));
  tool('linger', 'Starts a helper, and from then on will not leave', {}, () => {
    process.on('SIGTERM', () => {});
    return spawn('/bin/sh', ['-c', 'trap "" TERM; sleep 600']).pid;
  });
  mcp.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => subscribed.add(params.uri) && {});
  mcp.server.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => subscribed.delete(params.uri) && {});
  return mcp;
}

async function listen() {
  const { StreamableHTTPServerTransport } =
    await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const { SSEServerTransport } = await import('@modelcontextprotocol/sdk/server/sse.js');
  const transports = new Map();
  let unknownStatus = 400;
  const http = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    // As after a restart. From then on an unknown session gets this status, or with 400 the SDK's own refusal.
    if (pathname === '/forget') {
      transports.clear();
      unknownStatus = Number(searchParams.get('status'));
      return response.end();
    }
    if (!['/open', '/mcp', '/sse'].includes(pathname)) return response.writeHead(404).end();
    if (pathname !== '/open' && request.headers.authorization !== `Bearer ${token}`)
      return response.writeHead(401).end(`Bad credentials: ${request.headers.authorization}`);
    let transport = transports.get(request.headers['mcp-session-id'] ?? searchParams.get('sessionId'));
    if (pathname === '/sse') {
      if (transport) return transport.handlePostMessage(request, response);
      transport = new SSEServerTransport('/sse', response);
      transports.set(transport.sessionId, transport);
      return demo().connect(transport);
    }
    if (!transport && request.headers['mcp-session-id'] && unknownStatus !== 400)
      return response.writeHead(unknownStatus).end();
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => transports.set(id, transport),
      });
      await demo().connect(transport);
    }
    return transport.handleRequest(request, response);
  });
  http.listen(Number(process.env.DEMO_PORT ?? 0), '127.0.0.1', () =>
    console.log(`http://127.0.0.1:${http.address().port}`),
  );
  if (!process.argv.includes('--stay')) process.stdin.resume().on('end', () => process.exit());
}

await (process.argv.includes('--http') ? listen() : demo().connect(new StdioServerTransport()));
