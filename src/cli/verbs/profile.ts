import type { Profile } from '../../shared/profile.ts';
import { table } from '../output/table.ts';
import { done, shortPath } from '../output/text.ts';
import { verb } from '../verb.ts';

const nameArgument = { name: { help: "the profile's name", names: 'profile' } } as const;

const defaultOf = (profiles: Profile[]): string | undefined =>
  profiles.find(({ isDefault }) => isDefault)?.name;

export const listProfiles = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the profiles',
  quiet: 'their names',
  examples: ['muster profile list'],
  async run(_input, { call }) {
    const profiles = await call('profile.list', {});
    return {
      json: () => ({
        success: true,
        default_profile: defaultOf(profiles),
        total: profiles.length,
        profiles: profiles.map(({ name, isDefault, sessions, live, blocked, finished, error }) => ({
          name,
          is_default: isDefault,
          sessions,
          live,
          waiting: blocked + finished,
          error,
        })),
      }),
      text: () =>
        table(
          profiles.map(({ name, isDefault, sessions, live, blocked, finished, error }) => [
            name,
            ...[sessions, live, blocked + finished].map(String),
            error ?? (isDefault ? 'the default' : ''),
          ]),
          { header: ['NAME', 'SESSIONS', 'LIVE', 'WAITING'] },
        ),
      quiet: profiles.map(({ name }) => name).join('\n'),
    };
  },
});

export const createProfile = verb({
  name: 'create',
  aliases: ['new'],
  summary: 'Create an empty profile',
  arguments: nameArgument,
  examples: ['muster profile create work'],
  async run({ name }, { call }) {
    await call('profile.create', { name });
    return done(`Created the profile "${name}". Use it with "muster -p ${name} ...".`, { name });
  },
});

export const deleteProfile = verb({
  name: 'delete',
  aliases: ['rm'],
  summary: 'Delete a profile that has no live sessions',
  details: 'What it stored is moved aside, not destroyed.',
  arguments: nameArgument,
  examples: ['muster profile delete work'],
  async run({ name }, { call }) {
    const { keptAs } = await call('profile.delete', { name });
    return done(`Deleted the profile "${name}". What it stored is kept in ${shortPath(keptAs)}.`, {
      name,
      kept_as: keptAs,
    });
  },
});

export const defaultProfile = verb({
  name: 'default',
  summary: 'Show or set the profile that is used when none is named',
  arguments: { name: { ...nameArgument.name, optional: true } },
  quiet: 'its name',
  examples: ['muster profile default', 'muster profile default work'],
  async run({ name }, { call }) {
    if (name !== undefined) await call('profile.setDefault', { name });
    const current = defaultOf(await call('profile.list', {}));
    return { ...done(`The default profile is "${current}".`, { default_profile: current }), quiet: current };
  },
});
