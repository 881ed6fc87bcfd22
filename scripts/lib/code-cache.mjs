// Compiles the command ahead of time for the runtime that runs this, since compiling would be most of its start-up.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';

const { bundles, compile, cacheOf } = createRequire(import.meta.url)('../../bin/muster');
for (const bundle of Object.values(bundles)) {
  // V8 would otherwise leave out each function until its first call.
  setFlagsFromString('--no-lazy');
  const script = compile(bundle);
  setFlagsFromString('--lazy');
  writeFileSync(cacheOf(bundle), script.createCachedData());
}
