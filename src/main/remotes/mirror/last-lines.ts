import { z } from 'zod';
import type { Input, Result } from '../../../shared/contract.ts';
import { hostOf, onHost } from '../../../shared/host.ts';
import { Listeners } from '../../system/listeners.ts';
import type { FollowedHost } from './followed-host.ts';

type Request = Input<'overview.follow'>;
type Lines = Result<'overview.follow'>;

const PATIENCE_MS = 10_000;
const linesSchema = z.record(z.string(), z.array(z.string().max(10_000)).max(200));

/** `overview.follow` over several machines, for the one window. It answers as soon as any of them does. */
export class LastLines {
  readonly #arrived = new Listeners();
  /** A machine gives its lines once, so those that come after an answer wait for the next call. */
  #unread: Lines = {};

  async follow(
    { viewer, sessionIds }: Request,
    hosts: FollowedHost[],
    followHere: (request: Request) => Promise<Lines>,
  ): Promise<Lines> {
    const names = hosts.map(({ name }) => name);
    const ids = Map.groupBy(sessionIds, (id) => hostOf(id, names));
    const keep = (lines: Lines): void => {
      Object.assign(this.#unread, lines);
      if (Object.keys(lines).length > 0) this.#arrived.emit();
    };
    const here = followHere({ viewer, sessionIds: ids.get(undefined) ?? [] }).then(keep);
    for (const host of hosts) {
      const wanted = ids.get(host.name)?.map((id) => host.bare(id));
      if (!wanted) continue;
      host.line.ask('overview.follow', { viewer, sessionIds: wanted }, linesSchema).then(
        (lines) =>
          keep(
            Object.fromEntries(
              wanted.flatMap((id) => (lines[id] ? [[onHost(host.name, id), lines[id]]] : [])),
            ),
          ),
        // The cards keep their last lines, and the sidebar says why.
        () => {},
      );
    }
    if (ids.size <= Number(ids.has(undefined))) await here;
    else {
      here.catch(() => {});
      if (Object.keys(this.#unread).length === 0) await this.#arrived.until(() => true, PATIENCE_MS);
    }
    const lines = this.#unread;
    this.#unread = {};
    return lines;
  }
}
