import { type Logger, LogLevel, SocketModeClient } from '@slack/socket-mode';
import {
  type ConversationsHistoryResponse,
  type KnownBlock,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api';
import { MusterError } from '../../../shared/errors.ts';
import { oneLine } from '../../agents/text.ts';
import {
  type Access,
  type ChatService,
  type Listener,
  networkError,
  type Outgoing,
  ServiceError,
} from './service.ts';
import { messageIn, pressIn, timeOf } from './slack-events.ts';

type Stored = NonNullable<ConversationsHistoryResponse['messages']>[number];

const ANSWER_MS = 20_000;
const PAGE = 200;
/** How far this machine's clock may be ahead of Slack's. */
const CLOCK_SLACK_MS = 10 * 60_000;
const DENIED =
  /^(not_authed|invalid_auth|account_inactive|token_(revoked|expired)|team_disabled|not_allowed_token_type|missing_scope)$/;
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|ratelimited)$/;

/** The libraries would print to the console, with whole payloads. */
const SILENT: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

function serviceError(error: unknown): ServiceError {
  if (error instanceof WebAPIRateLimitedError)
    return new ServiceError('limited', 'Slack asks for a pause', error.retryAfter);
  // Slack says that a request may have partly succeeded before a failure on its side.
  if (error instanceof WebAPIHTTPError)
    return new ServiceError('cut-off', `Slack answered with status ${error.statusCode}`);
  if (!(error instanceof WebAPIPlatformError))
    return networkError('Slack', error instanceof WebAPIRequestError ? error.original : error);
  const { error: code, needed } = error.data as { error: string; needed?: string };
  if (DENIED.test(code))
    return new ServiceError(
      'denied',
      `Slack does not accept a token (${code}${needed ? `: ${needed}` : ''})`,
    );
  // What is no error code is a page from something in between.
  if (!/^\w+$/.test(code)) return new ServiceError('cut-off', 'Slack answered with an error page');
  return new ServiceError(PASSING.test(code) ? 'cut-off' : 'rejected', `Slack says: ${code}`);
}

const fail = (error: unknown): never => {
  throw serviceError(error);
};

/** A rich text element is never parsed. The `text` beside the blocks is only for notifications. */
function contentOf({ key, place, text, buttons }: Outgoing): {
  channel: string;
  text: string;
  blocks: KnownBlock[];
} {
  const blocks: KnownBlock[] = [
    {
      type: 'rich_text',
      block_id: key,
      elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }],
    },
  ];
  const elements = buttons.map((label, index) => ({
    type: 'button' as const,
    action_id: `button-${index}`,
    text: { type: 'plain_text' as const, text: label, emoji: false },
    value: `${key}:${index}`,
  }));
  if (elements.length > 0) blocks.push({ type: 'actions', elements });
  const escaped = oneLine(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return { channel: place, text: escaped, blocks };
}

export function open({ tokens, api, signal }: Access): ChatService {
  const given = tokens.trim().split(/\s+/);
  const [botToken, appToken] = [/^xoxb-[\w-]+$/, /^xapp-[\w-]+$/].map((form) =>
    given.find((token) => form.test(token)),
  );
  if (!botToken || !appToken || given.length !== 2) {
    throw new MusterError(
      'INVALID_INPUT',
      'Slack needs two tokens: the bot token (xoxb-…) and an app-level token (xapp-…) with connections:write.',
    );
  }
  const options: WebClientOptions = {
    slackApiUrl: api,
    logger: SILENT,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    fetch: (url, init) =>
      fetch(url, {
        ...(init as RequestInit),
        signal: AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]),
      }),
  };
  const web = new WebClient(botToken, options);

  /** Newest first. It has at least the latest page, whose threads may have gone on. */
  async function history(channel: string, since: number): Promise<Stored[]> {
    const messages: Stored[] = [];
    for (let cursor: string | undefined; ;) {
      const page = await web.conversations.history({ channel, cursor, limit: PAGE }).catch(fail);
      messages.push(...(page.messages ?? []));
      cursor = page.response_metadata?.next_cursor;
      if (!cursor || timeOf(messages.at(-1)?.ts) < since) return messages;
    }
  }

  /** Slack gives up on an event after about five minutes, which a sleeping machine misses. */
  async function catchUp(listener: Listener, channel: string, since: number): Promise<void> {
    for (const parent of await history(channel, since)) {
      const thread =
        parent.ts && timeOf(parent.latest_reply) > since
          ? await web.conversations
              .replies({ channel, ts: parent.ts, oldest: String(since / 1000) })
              .catch(fail)
          : undefined;
      for (const message of [parent, ...(thread?.messages ?? [])]) {
        const heard = messageIn({ ...message, channel });
        if (heard && heard.at > since) listener.hear(heard);
      }
    }
  }

  return {
    async identify() {
      const { team_id, user_id, user } = await web.auth.test().catch(fail);
      await new WebClient(appToken, options).apps.connections.open().catch(fail);
      return { id: `${team_id}/${user_id}`, name: `@${user}` };
    },

    async listen(listener, stopped) {
      // Its own reconnecting throws where nothing can catch it when the network is down.
      const client = new SocketModeClient({
        appToken,
        logger: SILENT,
        autoReconnectEnabled: false,
        clientPingTimeout: 30_000,
        clientOptions: { ...options },
      });
      const ended = Promise.withResolvers<void>();
      let phase: 'connecting' | 'open' | 'over' = 'connecting';
      const end = (): void =>
        phase === 'open' ? ended.resolve() : ended.reject(networkError('Slack', undefined));
      client.on('disconnected', end);
      stopped.addEventListener('abort', end);
      client.on('slack_event', ({ body, ack }: { body?: { event?: unknown }; ack(): Promise<void> }) => {
        try {
          const heard = messageIn(body?.event) ?? pressIn(body);
          if (heard) listener.hear(heard);
          ack().catch(() => {});
        } catch (error) {
          ended.reject(error);
        }
      });
      const connect = async (): Promise<void> => {
        await client.start().catch(fail);
        clearTimeout(silence);
        if (phase === 'connecting') phase = 'open';
        for (const [channel, since] of listener.places()) {
          await catchUp(listener, channel, since).catch((error: unknown) => {
            // A channel that the bot has left must not silence the others.
            if (!(error instanceof ServiceError) || error.fault !== 'rejected') throw error;
          });
        }
        if (phase === 'open') listener.onConnected();
      };
      const silence = setTimeout(end, 2 * ANSWER_MS);
      try {
        await Promise.race([ended.promise, connect().then(() => ended.promise)]);
      } finally {
        phase = 'over';
        clearTimeout(silence);
        stopped.removeEventListener('abort', end);
        void client.disconnect();
      }
    },

    async send(post) {
      const { ts = '' } = await web.chat
        .postMessage({
          ...contentOf(post),
          mrkdwn: false,
          parse: 'none',
          unfurl_links: false,
          unfurl_media: false,
        })
        .catch(fail);
      return ts;
    },

    async edit(ts, post) {
      await web.chat.update({ ...contentOf(post), ts, parse: 'none' }).catch(fail);
    },

    async find({ key, place }, sentAt) {
      const messages = await history(place, sentAt - CLOCK_SLACK_MS);
      return messages.find(({ blocks }) => blocks?.some(({ block_id }) => block_id === key))?.ts;
    },
  };
}
