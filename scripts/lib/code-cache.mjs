import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';

/** Compiles the command ahead of time, since compiling would be the largest part of its start-up. */
export function writeCliCodeCache() {
  const { compile, codeCache } = createRequire(import.meta.url)('../../bin/muster');
  // V8 would otherwise leave out each function until its first call.
  setFlagsFromString('--no-lazy');
  const script = compile();
  setFlagsFromString('--lazy');
  writeFileSync(codeCache, script.createCachedData());
}
