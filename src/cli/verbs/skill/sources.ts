import { MusterError } from '../../../shared/errors.ts';
import { folderRef } from '../../inputs.ts';
import { table } from '../../output/table.ts';
import { done, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const skillSource = verb({
  name: 'source',
  summary: 'List, add or remove the folders that skills come from',
  arguments: {
    action: { help: 'list (the default), add or remove', choices: ['list', 'add', 'remove'], optional: true },
    name: { help: "the source's name", optional: true },
    path: { help: 'a folder of skills', optional: true },
  },
  quiet: 'their names',
  examples: ['muster skill source add team ~/code/team-skills', 'muster skill source remove team'],
  async run({ action = 'list', name, path }, { call }) {
    if (action === 'add' && name && path) {
      const source = await call('skill.addSource', { name, path: folderRef(path) ?? path });
      return done(`Added the source "${name}". See its skills with "muster skill list --source ${name}".`, {
        name,
        path: source.path,
      });
    }
    if (['remove', 'rm'].includes(action) && name) {
      await call('skill.removeSource', { name });
      return done(`Removed the source "${name}". Skills that were attached from it stay.`, { name });
    }
    if (!['list', 'ls'].includes(action))
      throw new MusterError(
        'INVALID_INPUT',
        'After "skill source" comes list, add NAME PATH, or remove NAME.',
      );
    const sources = await call('skill.sources', {});
    return {
      json: () => sources.map(({ name, path, exists }) => ({ name, path, exists })),
      text: () =>
        table(
          sources.map(({ name, path, isOwn, exists }) => [
            name,
            shortPath(path),
            isOwn && !exists ? 'missing' : '',
          ]),
          { header: ['NAME', 'FOLDER', ''] },
        ),
      quiet: sources.map((source) => source.name).join('\n'),
    };
  },
});
