import { MusterError } from '../../shared/errors.ts';

export function unknownTerminal(id: string): MusterError {
  return new MusterError('NOT_FOUND', `The terminal ${id} is gone. Start its session again.`);
}

/** A host that takes longer than this to answer is stalled, and the request fails. */
export const REPLY_DEADLINE_MS = 15_000;
