import { setTimeout as delay } from 'node:timers/promises';
import type { HttpServerSpec } from './protocol.ts';
import { startProcess, type Upstream } from './upstream.ts';

const POLL_MS = 100;
const ANSWER_MS = 2000;

interface Held {
  holders: number;
  process?: Upstream;
  /** Its last start or end. Each waits for the one before, so that none takes a server that is leaving for one that is up. */
  turn: Promise<void>;
}

/** Any answer will do, as an MCP address may well refuse a plain GET. */
async function answers(address: string): Promise<boolean> {
  const url = new URL(address);
  url.username = url.password = '';
  const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_MS), redirect: 'manual' }).catch(
    () => undefined,
  );
  await response?.body?.cancel().catch(() => {});
  return !!response && response.status < 500;
}

async function bringUp(held: Held, { spec, readyUrl, timeoutMs }: HttpServerSpec): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  let started: Upstream | undefined;
  while (!(await answers(readyUrl)) && held.holders > 0) {
    const ending = started?.ending();
    if (ending) throw new Error(`its server command ended: ${ending}`);
    if (Date.now() > deadline)
      throw new Error(`its server did not answer within ${timeoutMs / 1000} s, which startup_timeout allows`);
    if (!held.process || held.process.ending()) started = held.process = startProcess(spec, true);
    await delay(POLL_MS);
  }
}

async function endIfUnheld(held: Held): Promise<void> {
  if (held.holders > 0) return;
  await held.process?.close();
  held.process = undefined;
}

/** The processes behind `[mcps.NAME.server]`. One is started unless its address answers, and ends with its last holder. */
export class HttpServers {
  readonly #held = new Map<string, Held>();

  hold(wanted: HttpServerSpec): { ready: Promise<void>; release(): void } {
    const { key } = wanted.spec;
    const held = this.#held.get(key) ?? { holders: 0, turn: Promise.resolve() };
    this.#held.set(key, held);
    held.holders++;
    const ready = held.turn.then(() => bringUp(held, wanted));
    held.turn = ready.catch(() => {});
    const release = (): void => {
      held.holders--;
      held.turn = held.turn.then(() => endIfUnheld(held));
    };
    return { ready, release };
  }

  /** Resolves once those that were released have gone. */
  async settled(): Promise<void> {
    await Promise.all([...this.#held.values()].map(({ turn }) => turn));
  }
}
