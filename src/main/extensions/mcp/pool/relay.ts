import { ErrorCode, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { ServerSpec } from './protocol.ts';
import { explain, linesOver, openUpstream } from './upstream.ts';

/** Offers a remote server on stdio, so that its credentials need not pass through the agent. */
export async function relay(spec: ServerSpec): Promise<void> {
  const agent = linesOver(process.stdin, process.stdout);
  const { transport: remote, close } = openUpstream(spec);
  remote.onmessage = (message) => {
    const agreed = 'result' in message && message.result.serverInfo && message.result.protocolVersion;
    if (typeof agreed === 'string') remote.setProtocolVersion?.(agreed);
    void agent.send(message);
  };
  let ready: Promise<unknown> = remote.start().catch((error) => {
    throw new Error(`${spec.name}: ${explain(error, spec.server)}`);
  });
  await ready;
  agent.onmessage = (message) => {
    const sent = ready
      .then(() => remote.send(message))
      .catch((cause) => {
        if (!isJSONRPCRequest(message)) return;
        const error = {
          code: ErrorCode.InternalError,
          message: `${spec.name}: ${explain(cause, spec.server)}`,
        };
        return agent.send({ jsonrpc: '2.0', id: message.id, error });
      });
    // Requests run side by side, but none may overtake the end of the handshake.
    if ('method' in message && message.method === 'notifications/initialized') ready = sent;
  };
  agent.onclose = () => void close().finally(() => process.exit());
  process.stdin.once('end', () => void agent.close());
  await agent.start();
}
