import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join, resolve } from 'node:path';
import { Clideck } from './clideck.ts';
import { Orca } from './orca.ts';
import type { Peer, PeerPlace } from './peer.ts';

const DRIVERS = { Orca, clideck: Clideck };

export interface BuiltPeer {
  name: string;
  create(place: Omit<PeerPlace, 'copy'>): Peer;
}

/** The peers whose built copies the environment names. Throws if one of them cannot be run. */
export function findPeers(): BuiltPeer[] {
  return Object.entries(DRIVERS).flatMap(([name, Driver]): BuiltPeer[] => {
    const variable = `MUSTER_BENCH_${name.toUpperCase()}`;
    if (!process.env[variable]) return [];
    const copy = resolve(process.env.INIT_CWD ?? '', process.env[variable]);
    if (!existsSync(join(copy, Driver.entry)))
      throw new Error(`${variable} must name a built copy of ${name}, and ${copy} has no ${Driver.entry}.`);
    if (Object.keys(networkInterfaces()).some((device) => device !== 'lo'))
      throw new Error(
        `${name} is only run with no network. Run as root, or under "unshare --map-root-user".`,
      );
    return [{ name, create: (place) => new Driver({ ...place, copy }) }];
  });
}
