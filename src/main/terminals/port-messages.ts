import { z } from 'zod';
import { terminalColours, terminalSize as size } from '../../shared/contract/viewers.ts';
import type { OpenTerminal, ToTerminal } from '../../shared/terminal-port.ts';
import type { Viewer } from './terminal-host.ts';

export const openSchema: z.ZodType<OpenTerminal> = z.object({ terminalId: z.string().max(200), size });

const messageSchema: z.ZodType<ToTerminal> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('input'), bytes: z.instanceof(Uint8Array) }),
  z.object({ type: z.literal('paste'), text: z.string() }),
  z.object({ type: z.literal('resize'), size }),
  z.object({ type: z.literal('colours'), colours: terminalColours }),
  z.object({ type: z.literal('drawn'), byteCount: z.int().nonnegative() }),
]);

/** Passes a message from the page to its viewer. One that is not well formed is dropped. */
export function deliver(data: unknown, viewer: Viewer): void {
  const message = messageSchema.safeParse(data).data;
  if (message?.type === 'input') viewer.input(message.bytes);
  else if (message?.type === 'paste') viewer.paste(message.text);
  else if (message?.type === 'resize') viewer.resize(message.size);
  else if (message?.type === 'colours') viewer.setColours(message.colours);
  else if (message?.type === 'drawn') viewer.acknowledge(message.byteCount);
}
