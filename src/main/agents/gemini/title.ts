import type { Signal } from '../signals.ts';

const READY = /^◇ /;
const WORKING = /^[✦⏲] /;
const ACTION_REQUIRED = /^✋ /;

/**
 * The title tells what no hook does: an approval, a denial and Esc. It says "Ready" under a start-up dialog, and
 * "Action Required" also of a command that has only been quiet for a while, so neither counts by itself.
 */
export function readTitle(title: string, previous = ''): Signal[] {
  const wasWorking = WORKING.test(previous);
  const wasAsking = ACTION_REQUIRED.test(previous);
  if (WORKING.test(title) && !wasWorking)
    return [{ kind: 'phase', phase: 'busy', isPartial: true, isTurnStart: !wasAsking }];
  const endsTurn = READY.test(title) && (wasWorking || wasAsking);
  return endsTurn ? [{ kind: 'phase', phase: 'idle', isPartial: true }] : [];
}
