/** One thing to tell, and all that it is true of. */
export interface Remark {
  text: string;
  subjects: string[];
}

export interface ImportedSession {
  id: string;
  title: string;
  tool: string;
  group: string;
  hasConversation: boolean;
  branch?: string;
}

export interface ImportedProfile {
  name: string;
  isNew: boolean;
  groups: string[];
  sessions: ImportedSession[];
}

/** What an import from agent-deck adds or, in a dry run, would add. It names settings, and holds no values. */
export interface DeckImport {
  dryRun: boolean;
  /** The folders that were read. */
  sources: string[];
  profiles: ImportedProfile[];
  /** Keys of config.toml. */
  settings: string[];
  /** Their ids. */
  goals: string[];
  watchers: string[];
  /** A count, since a route's sender may hold a secret topic. */
  routes: number;
  /** Sessions that an earlier import brought, whether or not they are still here. */
  earlierSessions: number;
  /** About what is carried over. */
  notes: Remark[];
  leftBehind: Remark[];
}

export function addsAnything({ profiles, settings, goals, watchers, routes }: DeckImport): boolean {
  return profiles.length + settings.length + goals.length + watchers.length + routes > 0;
}

/** "2 profiles, 5 groups, 31 sessions and 12 settings", without the kinds of which there are none. */
export function describeAdditions({ profiles, settings, goals, watchers, routes }: DeckImport): string {
  const amounts = {
    profile: profiles.filter(({ isNew }) => isNew).length,
    group: profiles.flatMap(({ groups }) => groups).length,
    session: profiles.flatMap(({ sessions }) => sessions).length,
    goal: goals.length,
    watcher: watchers.length,
    route: routes,
    setting: settings.length,
  };
  const parts = Object.entries(amounts).flatMap(([noun, amount]) =>
    amount > 0 ? `${amount} ${noun}${amount === 1 ? '' : 's'}` : [],
  );
  return parts.join(', ').replace(/, (?=[^,]*$)/, ' and ');
}
