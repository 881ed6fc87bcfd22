import type { AutomationKind } from '../../shared/automation.ts';
import type { Call } from '../../shared/contract.ts';
import { savedIn } from '../../shared/saved.ts';
import type { Candidate } from './scripts.ts';

type Lookup = (call: Call) => Promise<Candidate[]>;

const byName = (all: { name: string }[]): Candidate[] =>
  [...new Set(all.map(({ name }) => name))].map((word) => ({ word }));

const saved =
  (table: 'prompts' | 'presets'): Lookup =>
  async (call) =>
    [...savedIn(await call('config.get', {}), table).keys()].map((word) => ({ word }));

const automations =
  (kind?: AutomationKind): Lookup =>
  async (call) =>
    (await call('automation.list', {}))
      .filter((one) => one.kind === (kind ?? one.kind))
      .map((one) => ({ word: one.kind === 'goal' ? one.id : one.name, help: `${one.kind}, ${one.state}` }));

/** Each kind of name that only the engine knows. */
export const NAMES = {
  session: async (call) =>
    (await call('session.list', { archived: true })).map(({ title, tool, state }) => ({
      word: title,
      help: `${tool}, ${state}`,
    })),
  group: async (call) => (await call('group.list', {})).map(({ path }) => ({ word: path })),
  profile: async (call) => byName(await call('profile.list', {})),
  host: async (call) => (await call('remote.list', {})).map(({ name, host }) => ({ word: name, help: host })),
  tool: async (call) => byName((await call('tool.list', {})).filter(({ executable }) => executable)),
  account: async (call) => byName(await call('account.list', {})),
  skill: async (call) => byName(await call('skill.list', {})),
  mcp: async (call) => byName(await call('mcp.list', {})),
  prompt: saved('prompts'),
  preset: saved('presets'),
  automation: automations(),
  conductor: automations('conductor'),
  goal: automations('goal'),
  schedule: automations('schedule'),
  watcher: automations('watcher'),
  chat: automations('chat'),
} satisfies Record<string, Lookup>;

export type NameKind = keyof typeof NAMES;
