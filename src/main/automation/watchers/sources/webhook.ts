import { randomUUID } from 'node:crypto';
import { LIMITS } from '../limits.ts';
import { header, isSame, listen, Refusal } from './http-listener.ts';
import type { Follow, SourceOf } from './source.ts';

export const follow: Follow<SourceOf<'webhook'>> = (source, link) =>
  listen(source, link, {
    maxBytes: LIMITS.webhookBytes,

    admit(request, url) {
      const tokens = [
        /^bearer +(.+)$/i.exec(header(request, 'authorization') ?? '')?.[1],
        header(request, 'x-webhook-token'),
        url.searchParams.get('token'),
      ];
      if (tokens.some((token) => token && link.secret && isSame(token, link.secret))) return;
      const cause = tokens.some(Boolean) ? 'is wrong' : 'is missing. Send "Authorization: Bearer TOKEN"';
      throw new Refusal(401, `The token ${cause}.`, { 'www-authenticate': 'Bearer' });
    },

    read(request, body) {
      const text = new TextDecoder().decode(body);
      const subject = header(request, 'x-webhook-subject');
      if (!subject && !text.trim()) throw new Refusal(400, 'Send a body or an X-Webhook-Subject header.');
      const id = header(request, 'idempotency-key') ?? header(request, 'webhook-id') ?? randomUUID();
      return {
        key: `webhook ${link.name} ${id}`,
        sender: header(request, 'x-webhook-sender') ?? request.socket.remoteAddress ?? 'unknown',
        subject: subject ?? '',
        body: text,
      };
    },
  });
