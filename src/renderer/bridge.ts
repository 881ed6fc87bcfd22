import type { Bridge, DesktopOperations, Outcome } from '../shared/bridge.ts';
import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';

declare global {
  interface Window {
    muster: Bridge;
  }
}

export const isMac = window.muster.platform === 'darwin';

function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ('error' in outcome) throw new MusterError(outcome.error.code, outcome.error.message);
  return outcome.value;
}

export const call: Call = async (name, input) => unwrap(await window.muster.call(name, input));

export async function desktop<Name extends keyof DesktopOperations>(
  name: Name,
  input: Parameters<DesktopOperations[Name]>[0],
): Promise<ReturnType<DesktopOperations[Name]>> {
  return unwrap(await window.muster.desktop(name, input));
}
