/** Something that a person did, in the terms that all services share. */
export type Heard = {
  /** The same when the service delivers it again. */
  id: string;
  at: number;
  user: { id: string; name: string };
  place: string;
} & (
  | {
      kind: 'message';
      /** Empty for a picture, a voice note or the like. */
      text: string;
      /** The service's id of the post that it answers. */
      repliesTo?: string;
      isForwarded?: boolean;
    }
  | { kind: 'press'; key: string; button: number }
);

export interface Outgoing {
  /** Comes back with a press of one of its buttons. */
  key: string;
  place: string;
  /** Shown as it is: never as markup, a mention or a preview. */
  text: string;
  buttons: string[];
}

export interface Listener {
  /** The paired conversations, and the time from which each is of interest. */
  places(): Map<string, number>;
  /** Stores it. Only after this returns is the service told that it arrived. */
  hear(heard: Heard): void;
  /** What was missed has been heard. */
  onConnected(): void;
}

/** Its methods reject with a `ServiceError`, and never retry. */
export interface ChatService {
  identify(): Promise<{ id: string; name: string }>;
  /** Resolves when the service has closed the connection. */
  listen(listener: Listener, signal: AbortSignal): Promise<void>;
  /** Resolves to the service's id of the post. */
  send(post: Outgoing): Promise<string>;
  edit(remoteId: string, post: Outgoing): Promise<void>;
  /** The id of a post whose sending was cut short, if it arrived. Absent where a bot cannot read its own posts. */
  find?(post: Outgoing, sentAt: number): Promise<string | undefined>;
}

export interface Access {
  tokens: string;
  api?: string;
  /** Ends every request. */
  signal: AbortSignal;
}

/**
 * `unavailable` and `limited` requests had no effect, and a `cut-off` one may have. `denied` is about the tokens, and
 * `rejected` about this one request.
 */
export type Fault = 'unavailable' | 'limited' | 'cut-off' | 'denied' | 'rejected';

/** It has no `cause`, since a library's own error may hold the address or the header with the token. */
export class ServiceError extends Error {
  readonly fault: Fault;
  readonly retryAfterMs: number | undefined;

  constructor(fault: Fault, message: string, retryAfterSeconds?: number) {
    super(message.replace(/\d+(:|%3A)[\w-]{20,}|x(ox.|app)-[\w-]+/gi, '[token]').slice(0, 300));
    this.fault = fault;
    this.retryAfterMs = retryAfterSeconds && retryAfterSeconds * 1000;
  }
}

const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_|E(NET|HOST)(UNREACH|DOWN)|UND_ERR_CONNECT_TIMEOUT|ERR_(TLS|SSL)_)|CERT/;

/** For what `fetch` rejects with. */
export function networkError(service: string, error: unknown): ServiceError {
  const { cause } = (error ?? {}) as { cause?: { code?: string; errors?: unknown[] } };
  // Several errors are those of connecting to each of a host's addresses.
  return cause?.errors || NEVER_CONNECTED.test(cause?.code ?? '')
    ? new ServiceError('unavailable', `${service} cannot be reached (${cause?.code})`)
    : new ServiceError('cut-off', `${service} did not answer`);
}
