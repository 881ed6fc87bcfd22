import type { z } from 'zod';
import { HostError } from '../../../client/ssh/faults.ts';
import type { OperationName } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { onHost } from '../../../shared/host.ts';
import { checkoutAwaitingConsent, consentMessage } from '../../../shared/worktree.ts';
import type { CallOptions, Link } from '../link.ts';
import { type Fields, resultOf } from './routes.ts';
import { type Views, viewsOf } from './views.ts';

/** A link whose answers are checked, and put in this machine's terms. */
export class Line {
  readonly host: string;
  readonly link: Link;
  readonly views: Views;

  constructor(link: Link) {
    this.host = link.remote.name;
    this.link = link;
    this.views = viewsOf(this.host);
  }

  get isUp(): boolean {
    return this.link.status.state === 'connected';
  }

  /** Why the link is down, if only the user can mend that. */
  get fault(): string | undefined {
    const { state, cause } = this.link.status;
    return state === 'failed' ? cause : undefined;
  }

  call<Result>(operation: string, input: Fields, options?: CallOptions): Promise<Result> {
    return this.ask(operation, input, resultOf(operation, this.views) as z.ZodType<Result>, options);
  }

  async ask<Result>(
    operation: string,
    input: Fields,
    schema: z.ZodType<Result>,
    options: CallOptions = {},
  ): Promise<Result> {
    const answer = this.link.callWith(options)(operation as OperationName, input);
    return this.read(schema, await answer.catch((error: unknown) => Promise.reject(this.#inOurTerms(error))));
  }

  read<Result>(schema: z.ZodType<Result>, sent: unknown): Result {
    const parsed = schema.safeParse(sent);
    if (parsed.success) return parsed.data;
    const field = parsed.error.issues[0]?.path.join('.').slice(0, 100) || 'an answer';
    throw new MusterError(
      'INVALID_OPERATION',
      `${this.host} sent what Muster cannot read (${field}). Run "muster remote update ${this.host}".`,
    );
  }

  /** A host's error speaks as if its reader were there. */
  #inOurTerms(error: unknown): unknown {
    if (!(error instanceof MusterError) || error instanceof HostError) return error;
    // The window takes the folder out of this message, and must not ask about one of this machine.
    const checkout = checkoutAwaitingConsent(error);
    if (checkout)
      return new MusterError('NEEDS_CONSENT', consentMessage('A script', onHost(this.host, checkout)));
    const message = error.message.replaceAll('"muster ', `"muster --host ${this.host} `);
    return new MusterError(error.code, error.code === 'NOT_FOUND' ? `On ${this.host}: ${message}` : message);
  }
}
