import type { Failure } from '../../shared/session.ts';
import { oneLine } from './text.ts';

const USAGE_LIMIT =
  /usage.?limit|rate.?limit|hit your .{0,40}limit|limit reached|quota|billing|credit balance|\b429\b/i;
const SIGN_IN =
  /\/login|not logged in|sign.?in|authenticat|unauthori[sz]ed|(invalid|incorrect).{0,12}key|key not valid|(missing|no)\b.{0,40}api.?key|\b401\b/i;

/** Sorts an agent's error by its text and, where it gives one, its code. */
export function failureOf(message: string, code = ''): Failure {
  const evidence = `${code} ${message}`;
  const kind = USAGE_LIMIT.test(evidence) ? 'usage-limit' : SIGN_IN.test(evidence) ? 'sign-in' : 'api';
  return {
    kind,
    message: oneLine(message.trim().split(/\n\s*\n/, 1)[0] || code || 'The model request failed'),
  };
}
