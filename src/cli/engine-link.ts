import { createClient } from '../client/client.ts';
import type { HomePaths } from '../client/home.ts';
import { version } from '../client/install.ts';
import type { Call, EngineInfo } from '../shared/contract.ts';
import type { Problem } from '../shared/workspace.ts';
import { warn } from './output/print.ts';

export interface EngineLink {
  call: Call;
  /** Prints the engine's problems, and disconnects. */
  finish(): Promise<void>;
}

/** One command's connection. With `lookAfter`, it also warns of problems and replaces an outdated engine. */
export function linkEngine(paths: HomePaths, { lookAfter }: { lookAfter: boolean }): EngineLink {
  const client = createClient(paths, {
    startEngine: async (waitEnded) => (await import('../client/headless.ts')).attemptStart(paths, waitEnded),
  });
  let health: Promise<[Problem[], EngineInfo] | undefined> | undefined;

  const call: Call = (name, input) => {
    const result = client.call(name, input);
    // These travel with the first request. If they fail so does that one, which reports it.
    if (lookAfter) {
      health ??= Promise.all([client.call('problem.list', {}), client.call('engine.info', {})]).catch(
        () => undefined,
      );
    }
    return result;
  };

  async function finish(): Promise<void> {
    try {
      const [problems = [], engine] = (await health) ?? [];
      for (const { message } of problems) warn(message);
      if (engine && engine.version !== version)
        await (await import('./upgrade.ts')).replaceIfOlder(engine, call);
    } finally {
      client.close();
    }
  }

  return { call, finish };
}
