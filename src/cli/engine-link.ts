import { type Client, type ClientOptions, createClient } from '../client/client.ts';
import { type HomePaths, profileOf } from '../client/home.ts';
import { version } from '../client/install.ts';
import type { Call } from '../shared/contract.ts';
import type { Problem } from '../shared/workspace.ts';
import { warn } from './output/print.ts';

/** Reads that every version answers alike, so they need not wait for the version check. */
const PLAIN_READS = new Set(['session.list', 'session.states', 'session.get']);

export interface EngineLink {
  call: Call;
  callIn(profile: string | undefined): Call;
  subscribe: Client['subscribe'];
  /** Prints the engine's problems, and disconnects. */
  finish(): Promise<void>;
}

/** One command's connection. With `lookAfter`, it also warns of problems and replaces an outdated engine. */
export function linkEngine(
  paths: HomePaths,
  { lookAfter, profile }: { lookAfter: boolean; profile?: string },
): EngineLink {
  const options: ClientOptions = {
    profile: profile ?? profileOf(),
    startEngine: async (waitEnded) => (await import('../client/headless.ts')).attemptStart(paths, waitEnded),
  };
  const client = createClient(paths, options);
  let current: Promise<boolean> | undefined;
  let problems: Promise<Problem[]> | undefined;

  /** An older engine would pass over the options that it does not know, so this comes first. False if it was another version. */
  async function ensureCurrent(): Promise<boolean> {
    const engine = await client.call('engine.info', {});
    // A long command stays with its profile if the default changes meanwhile.
    options.profile ??= engine.profile;
    if (engine.version === version) return true;
    await (await import('./upgrade.ts')).replaceIfOlder(engine, client.call);
    return false;
  }

  const callNow: Call = (name, input) => {
    const result = client.call(name, input);
    // This travels with the first request. If it fails so does that one, which reports it.
    problems ??= client.call('problem.list', {}).catch(() => []);
    return result;
  };

  const call: Call = async (name, input) => {
    const isFirst = !current;
    current ??= ensureCurrent();
    const early = isFirst && PLAIN_READS.has(name) ? callNow(name, input) : undefined;
    // Its failure is reported below, unless the check fails first or the request is made again.
    early?.catch(() => {});
    return ((await current) && early) || callNow(name, input);
  };

  const callIn =
    (other: string | undefined): Call =>
    (name, input) => {
      const own = options.profile;
      options.profile = other ?? own;
      const result = client.call(name, input);
      options.profile = own;
      return result;
    };

  async function finish(): Promise<void> {
    for (const { message } of (await problems) ?? []) warn(message);
    client.close();
  }

  return { call: lookAfter ? call : client.call, callIn, subscribe: client.subscribe, finish };
}
