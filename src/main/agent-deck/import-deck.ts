import { existsSync } from 'node:fs';
import type { DeckImport, ImportedProfile } from '../../shared/agent-deck.ts';
import { dottedKey } from '../../shared/config.ts';
import type { ParsedInput } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { DEFAULT_PROFILE, PROFILE_NAME } from '../../shared/profile.ts';
import type { GoalStore } from '../automation/goals/store.ts';
import type { Watchers } from '../automation/watchers/watchers.ts';
import { editConfig } from '../config/edit-config.ts';
import { emptyRegistry, type SessionRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import { copyConductorFiles, findConductors } from './conductors.ts';
import { addGoal, type GoalHome, planGoals, readGoals } from './goals.ts';
import { Ledger } from './ledger.ts';
import { deckPlaces, hasDeck } from './locate.ts';
import { adoptMcpEntries } from './mcp-entries.ts';
import { planProfile, type ProfilePlan, withPlan } from './plan-profile.ts';
import { readDeck } from './read-deck.ts';
import { Remarks } from './remarks.ts';
import { planSettings } from './settings.ts';
import { addWatchers, planWatchers, unlistedWatchers } from './watchers.ts';

/** The profiles of the home that is imported into. */
export interface Home<Parts extends Services> {
  all(): Parts[];
  create(name: string): Promise<Parts>;
  setDefault(name: string): void;
  goals(profile: string): GoalStore;
  watchers(profile: string): Watchers;
  /** Records the worktree that a session's folder is in, and resolves to the folder as the session is to have it. */
  place(parts: Parts, session: SessionRecord): Promise<string>;
}

function profileNameOf(name: string): string {
  if (PROFILE_NAME.test(name)) return name;
  return (
    name
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[_.-]+/, '')
      .slice(0, 40) || 'imported'
  );
}

function summaryOf(name: string, isNew: boolean, { groups, sessions }: ProfilePlan): ImportedProfile {
  return {
    name,
    isNew,
    groups: groups.map(({ path }) => path),
    sessions: sessions.map(({ record: { id, title, tool, group, conversation }, row }) => ({
      id,
      title,
      tool,
      group,
      hasConversation: !!conversation,
      branch: row.worktree_branch || undefined,
    })),
  };
}

async function carryOut<Parts extends Services>(
  home: Home<Parts>,
  parts: Parts,
  plan: ProfilePlan,
): Promise<void> {
  const placed = new Map<string, string>();
  for (const { record, row } of plan.sessions) {
    if (row.conductor) {
      copyConductorFiles(row.conductor, record);
      continue;
    }
    if (!placed.has(record.path)) placed.set(record.path, await home.place(parts, record));
    record.path = placed.get(record.path) ?? record.path;
  }
  parts.registry.change(withPlan(parts.registry.data, plan));
  await parts.registry.saved();
}

/**
 * Works out all of an import before it changes anything. One that is cut short can be run again: a setting that is
 * there is not written, and a session is known by its origin.
 */
export async function importDeck<Parts extends Services>(
  { paths, config, environment, profile: current }: Services,
  home: Home<Parts>,
  { dryRun, callerEnv }: ParsedInput<'agentDeck.import'>,
): Promise<DeckImport> {
  const env = await environment.get(callerEnv);
  const places = deckPlaces(env);
  if (!hasDeck(places))
    throw new MusterError('NOT_FOUND', `Found no data of agent-deck in ${places.searched.join(', ')}.`);
  const [remarks, ledger] = [new Remarks(), new Ledger(paths)];
  const deck = await readDeck(places, paths.runtime, remarks);
  await findConductors(places, deck, remarks);
  const { edits, asRead } = planSettings(deck.config, { config, env, ledger, remarks });
  const takenIds = new Set(home.all().flatMap(({ registry }) => registry.data.sessions.map(({ id }) => id)));
  const conductorNames = new Set(
    home
      .all()
      .flatMap(({ registry }) =>
        registry.data.sessions.flatMap(({ conductor }) => conductor?.name.toLowerCase() ?? []),
      ),
  );

  const steps: { from: string; name: string; parts: Parts | undefined; plan: ProfilePlan }[] = [];
  for (const profile of deck.profiles) {
    const wanted = profileNameOf(profile.name);
    const isWanted = (name: string): boolean => name.toLowerCase() === wanted.toLowerCase();
    const parts = home.all().find((one) => isWanted(one.profile));
    if (steps.some(({ name }) => isWanted(name))) {
      remarks.leave(
        `profile ${profile.name}`,
        `Another profile already becomes "${wanted}". Rename its folder.`,
      );
    } else if (ledger.claim('profile', profile.name) || parts) {
      if (!parts && wanted !== profile.name)
        remarks.note(`profile ${profile.name}`, `Here it is called "${wanted}".`);
      const source = { deck, config: asRead, remarks, profile: profile.name, paths, environment, env };
      const plan = await planProfile(profile, source, {
        ledger,
        takenIds,
        conductorNames,
        data: parts?.registry.data ?? emptyRegistry(),
      });
      steps.push({ from: profile.name, name: parts?.profile ?? wanted, parts, plan });
    }
  }
  const chosen = steps.find(({ from }) => from === deck.defaultProfile && from !== DEFAULT_PROFILE)?.name;
  const newDefault =
    chosen && ledger.claim('default profile') && !existsSync(paths.defaultProfile) ? chosen : undefined;
  if (newDefault) remarks.note(`profile ${newDefault}`, 'It is the default profile, as in agent-deck.');
  const homeOf = (name: string): GoalHome => {
    const parts = home.all().find(({ profile }) => profile === name);
    const coming = steps.find((step) => step.name === name)?.plan.sessions.map(({ record }) => record) ?? [];
    return {
      name,
      sessions: [...(parts?.registry.data.sessions ?? []), ...coming],
      store: parts && home.goals(name),
    };
  };
  const homes = steps.map(({ name }) => homeOf(name));
  const goals = planGoals(readGoals(places, remarks), homes, homeOf(chosen ?? current), { ledger, remarks });
  const unlisted = await unlistedWatchers(
    places,
    deck.profiles.flatMap(({ watchers }) => watchers),
  );
  const main = chosen ?? steps.find(({ from }) => from === DEFAULT_PROFILE)?.name ?? steps[0]?.name;
  const watching = steps.map(({ from, name, parts }) => {
    const listed = deck.profiles.find((profile) => profile.name === from)?.watchers ?? [];
    const profile = {
      name: from,
      isMain: name === main,
      watchers: [...listed, ...(name === main ? unlisted : [])],
    };
    return { name, ...planWatchers(profile, parts && home.watchers(name), { places, ledger, remarks }) };
  });

  if (!dryRun) {
    if (edits.length > 0) await editConfig(config, edits);
    for (const { name, parts, plan } of steps) await carryOut(home, parts ?? (await home.create(name)), plan);
    for (const { profile, goal } of goals) addGoal(home.goals(profile), goal);
    for (const parts of home.all()) await adoptMcpEntries(parts, Object.keys(asRead.mcps));
    for (const plan of watching) addWatchers(plan, home.watchers(plan.name));
    if (newDefault) home.setDefault(newDefault);
    await ledger.save();
  }
  return {
    dryRun,
    sources: deck.sources,
    profiles: steps
      .filter(
        ({ parts, plan }) => !parts || plan.groups.length + plan.sessions.length + plan.moved.length > 0,
      )
      .map(({ name, parts, plan }) => summaryOf(name, !parts, plan)),
    settings: edits.map(({ key }) => dottedKey(key)),
    goals: goals.map(({ goal }) => goal.id),
    watchers: watching.flatMap(({ watchers }) => watchers.map(({ name }) => name)),
    routes: new Set(watching.flatMap(({ routes }) => routes.map(({ sender }) => sender))).size,
    earlierSessions: steps.reduce((sum, { plan }) => sum + plan.earlierSessions, 0),
    ...remarks.lists(),
  };
}
