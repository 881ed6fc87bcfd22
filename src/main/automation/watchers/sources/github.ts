import { createHmac } from 'node:crypto';
import { parseJson } from '../../../system/files.ts';
import { LIMITS } from '../limits.ts';
import { describeGithubEvent } from './github-event.ts';
import { header, isSame, listen, Refusal } from './http-listener.ts';
import type { Follow, SourceOf } from './source.ts';

const SIGNATURE = 'x-hub-signature-256';

/** A webhook sends JSON as it is or, by GitHub's default, in a form's field. */
function payloadOf(text: string): unknown {
  return parseJson(text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text);
}

export const follow: Follow<SourceOf<'github'>> = (source, link) =>
  listen(source, link, {
    maxBytes: LIMITS.githubBytes,

    admit(request) {
      if (!header(request, SIGNATURE))
        throw new Refusal(401, "The signature is missing. Set the webhook's secret on GitHub.");
    },

    read(request, body) {
      const signature =
        link.secret && `sha256=${createHmac('sha256', link.secret).update(body).digest('hex')}`;
      if (!signature || !isSame(header(request, SIGNATURE) ?? '', signature))
        throw new Refusal(401, "The signature is wrong. GitHub's secret and the watcher's differ.");
      const kind = header(request, 'x-github-event');
      if (!kind) throw new Refusal(400, 'The X-GitHub-Event header is missing.');
      const event = describeGithubEvent(kind, payloadOf(new TextDecoder().decode(body)));
      if (!event) throw new Refusal(400, 'The body is not a JSON object.');
      return { ...event, key: `github ${header(request, 'x-github-delivery') ?? signature}` };
    },
  });
