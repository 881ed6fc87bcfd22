import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import type { Input, Verb } from './verb.ts';

/** The command opens some files itself, so the engine is asked first whether this caller may have it do that. */
export async function requireFileAccess({ flags = {} }: Verb, input: Input, call: Call): Promise<void> {
  const namesFile = Object.entries(flags).some(
    ([name, { value }]) => value === 'file' && input[name] !== undefined && input[name] !== '-',
  );
  if (!namesFile) return;
  await call('engine.mayUseFile', {}).catch((error: unknown) => {
    // A bug report is most needed when no engine starts. It then holds none of the caller's words.
    if (!(error instanceof MusterError) || error.code !== 'ENGINE_UNAVAILABLE') throw error;
  });
}
