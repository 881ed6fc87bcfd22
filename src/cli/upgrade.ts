import { compareVersions, version } from '../client/install.ts';
import type { Call, EngineInfo } from '../shared/contract.ts';
import { untilEngineEnded } from './engine-exit.ts';
import { warn } from './output/print.ts';

/** Has an engine from before an update make way for this version's. Its sessions run on. */
export async function replaceIfOlder(engine: EngineInfo, call: Call): Promise<void> {
  if (compareVersions(engine.version, version) >= 0) return;
  if (engine.mode === 'desktop') {
    return warn(`The open app is Muster ${engine.version}. Quit and reopen it to use ${version}.`);
  }
  await call('engine.handOver', {});
  await untilEngineEnded(engine.pid);
}
