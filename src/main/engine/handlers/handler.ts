import { randomUUID } from 'node:crypto';
import type { OperationName, ParsedInput, Result } from '../../../shared/contract.ts';
import type { Session } from '../../../shared/session.ts';
import type { Caller } from '../../../shared/wire.ts';
import type { Escalations } from '../../automation/escalations.ts';
import type { History } from '../../history/history.ts';
import type { Inbox } from '../../inbox/inbox.ts';
import type { Quiet } from '../../inbox/quiet.ts';
import type { Mailbox } from '../../messaging/mailbox.ts';
import { messageIdFor } from '../../messaging/message-store.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { Lifecycle } from '../../sessions/lifecycle.ts';
import type { Services } from '../../sessions/services.ts';
import type { StartQueue } from '../../sessions/start-queue.ts';
import type { ReviewStore } from '../../worktrees/changes/review-store.ts';
import type { SessionMarks } from '../../sessions/session-marks.ts';

export interface RequestContext {
  /** The same when a client sends a request again. Absent for a call from within the process. */
  requestId?: string;
  caller?: Caller;
  /** Aborted when the connection that it came on has closed. */
  hungUp?: AbortSignal;
}

/** A handler changes the registry in memory. The dispatcher waits for the write before it answers. */
export type Handlers<Name extends OperationName = OperationName> = {
  [Key in Name]: (input: ParsedInput<Key>, request: RequestContext) => Result<Key> | Promise<Result<Key>>;
};

export type Named<Prefix extends string> = Extract<OperationName, `${Prefix}.${string}`>;

export interface EngineParts extends Services {
  lifecycle: Lifecycle;
  startQueue: StartQueue;
  mailbox: Mailbox;
  inbox: Inbox;
  escalations: Escalations;
  quiet: Quiet;
  /** This one and the others. Only for telling who calls, and for what is about the whole home. */
  everyProfile(): EngineParts[];
  reviews: ReviewStore;
  history: History;
  marks: SessionMarks;
  view(sessionId: string): Session;
}

/** The same for a request that is sent again, so that its message is stored once. */
export function messageIdOf({ requestId = randomUUID() }: RequestContext): string {
  return messageIdFor(requestId);
}

/** Wraps the handlers of what only the user may do. An agent is told that it cannot do `action`. */
export function userOnly(parts: EngineParts, action: string) {
  return <Input, Output>(run: (input: Input, request: RequestContext) => Output | Promise<Output>) =>
    async (input: Input, request: RequestContext): Promise<Output> => {
      await refuseAgent(parts, request.caller, action);
      return run(input, request);
    };
}
