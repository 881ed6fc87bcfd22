import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { watcherName, type WatcherSource } from '../../shared/contract/watchers.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Route } from '../../shared/watcher.ts';
import { parseSource } from '../automation/watchers/address.ts';
import { parseRoutes } from '../automation/watchers/routes.ts';
import type { Watchers } from '../automation/watchers/watchers.ts';
import { readToml } from '../system/toml/edit-toml.ts';
import { readUserFile } from '../system/user-file.ts';
import type { Ledger } from './ledger.ts';
import type { DeckPlaces } from './locate.ts';
import type { Remarks } from './remarks.ts';
import type { DeckProfile } from './rows.ts';

const setting = z.coerce
  .string()
  .transform((value) => value.trim() || undefined)
  .optional();
const fileSchema = z.object({
  watcher: z.object({ type: setting }).prefault({}),
  source: z
    .object({ port: setting, bind: setting, secret: setting, topic: setting, server: setting })
    .prefault({}),
});

type DeckWatcher = DeckProfile['watchers'][number];

export interface WatcherPlan {
  watchers: { name: string; source: WatcherSource; secret?: string }[];
  routes: Route[];
}

interface Context {
  places: DeckPlaces;
  ledger: Ledger;
  remarks: Remarks;
}

function folderOf(places: DeckPlaces): string | undefined {
  const root = places.dataWith('watcher');
  return root && join(root, 'watcher');
}

/** Those that have a folder and are in no profile's database. */
export async function unlistedWatchers(places: DeckPlaces, listed: DeckWatcher[]): Promise<DeckWatcher[]> {
  const folder = folderOf(places);
  const names = folder ? await readdir(folder).catch(() => []) : [];
  return names
    .filter(
      (name) =>
        existsSync(join(folder ?? '', name, 'watcher.toml')) && !listed.some((one) => one.name === name),
    )
    .map((name) => ({ name }));
}

function readWatcher(
  { name, type: listedType }: DeckWatcher,
  folder: string | undefined,
): WatcherPlan['watchers'][number] {
  if (!watcherName.safeParse(name).success) throw new Error("Its name cannot be a watcher's here.");
  const parse = (text = '') => fileSchema.parse(readToml(text.replaceAll('\r\n', '\n')));
  const file = folder ? readUserFile(join(folder, name, 'watcher.toml'), parse) : parse();
  const { port, secret, ...rest } = file.source;
  const type = listedType ?? file.watcher.type;
  if (type === 'gmail')
    throw new Error('Muster reads Gmail over IMAP. Set it up with "muster watcher create email".');
  const source = parseSource({ ...rest, type, port: port && Number(port) });
  if (source.type === 'github' && !secret) throw new Error('Its secret is missing.');
  return { name, source, secret: source.type === 'github' ? secret : undefined };
}

/** agent-deck has one clients.json for all profiles. Each profile with a watcher gets it, and so does `isMain`. */
export function planWatchers(
  profile: { name: string; watchers: DeckWatcher[]; isMain: boolean },
  here: Watchers | undefined,
  { places, ledger, remarks }: Context,
): WatcherPlan {
  const folder = folderOf(places);
  const plan: WatcherPlan = { watchers: [], routes: [] };
  for (const found of profile.watchers.filter(({ name }) => !ledger.has('watcher', profile.name, name))) {
    const subject = `watcher ${found.name}`;
    try {
      const watcher = readWatcher(found, folder);
      const isIt = ({ name }: DeckWatcher): boolean => name.toLowerCase() === found.name.toLowerCase();
      if (here?.store.list().some(isIt) || plan.watchers.some(isIt))
        throw new Error('Muster has a watcher of that name.');
      ledger.claim('watcher', profile.name, found.name);
      plan.watchers.push(watcher);
      remarks.note(subject, 'Paused. Stop it in agent-deck, then run "muster watcher start NAME".');
      if (watcher.source.type === 'webhook')
        remarks.note(subject, 'Its senders now need a token. "muster watcher status NAME" names the file.');
      if ('port' in watcher.source)
        remarks.note(
          subject,
          'Behind a tunnel or a proxy, name that with "muster watcher set NAME --allow-host HOST".',
        );
    } catch (error) {
      remarks.leave(subject, messageOf(error));
    }
  }
  if (!folder || !(profile.isMain || profile.watchers.length > 0)) return plan;
  try {
    const routes = readUserFile(join(folder, 'clients.json'), parseRoutes);
    if (routes.length > 0 && here?.routes.fault) throw new Error(here.routes.fault);
    const known = new Set(here?.routes.list().map(({ sender }) => sender));
    plan.routes = routes.filter(
      ({ sender }) => ledger.claim('route', profile.name, sender) && !known.has(sender),
    );
  } catch (error) {
    remarks.leave('watcher routes', messageOf(error));
  }
  return plan;
}

export function addWatchers({ watchers, routes }: WatcherPlan, here: Watchers): void {
  for (const { name, source, secret } of watchers) here.create(name, source, secret);
  if (routes.length > 0) here.routes.edit(routes.map((route) => [route.sender, route]));
}
