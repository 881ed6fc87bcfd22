import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { contract } from '../../../shared/contract.ts';
import { requireSharingAgent } from '../../agents/tools.ts';
import { findSession } from '../../registry/find-session.ts';
import { normalizeGroup } from '../../registry/groups.ts';
import { dataFolderOf } from '../../sessions/data-folder.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import { freeTitle } from '../../sessions/new-session.ts';
import { expandHome } from '../../system/files.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';
import { sessionChanges } from './session-changes.ts';

const jobs = () => import('../../sharing/run-job.ts');

export function sharingHandlers(parts: EngineParts): Handlers<Named<'share'>> {
  const { registry } = parts;
  const inspect = async (file: string) => (await jobs()).runJob('inspect', resolve(expandHome(file)));

  return {
    'share.export': async (input) => {
      const session = findSession(registry, input.session);
      return (await import('../../sharing/export-session.ts')).exportSession(parts, session, input);
    },

    'share.inspect': ({ file }) => inspect(file),

    // Nothing of the file but a line of title reaches the session's record.
    'share.import': async ({ file, title, start, callerEnv, ...place }, request) => {
      const earlier =
        request.requestId && registry.data.sessions.find(({ addedBy }) => addedBy === request.requestId);
      if (earlier) return { session: parts.view(earlier.id), share: await inspect(file) };
      const tool = requireSharingAgent().name;
      const [path, group] = [requireFolder(place.path), normalizeGroup(place.group ?? '')];
      const folder = await dataFolderOf(parts, { tool, group, path }, callerEnv);
      const { preview, conversationId, transcriptPath } = await (
        await jobs()
      ).runJob('receive', {
        file: resolve(expandHome(file)),
        cwd: path,
        folder,
        takenIds: parts
          .everyProfile()
          .flatMap((profile) =>
            profile.registry.data.sessions.flatMap(({ conversation }) => conversation?.id ?? []),
          ),
      });
      try {
        const input = contract['session.add'].input.parse({
          path,
          group,
          conversationId,
          start,
          callerEnv,
          command: tool,
          parent: null,
          title: title ?? freeTitle(parts, `Imported: ${preview.title}`.slice(0, 190).toWellFormed()),
        });
        const { id } = await sessionChanges(parts)['session.add'](input, request);
        if (!start)
          registry.changeSession(id, { conversation: { id: conversationId, folder, hasHistory: true } });
        return { session: parts.view(id), share: preview };
      } catch (error) {
        if (!registry.data.sessions.some(({ conversation }) => conversation?.id === conversationId))
          await rm(transcriptPath, { force: true });
        throw error;
      }
    },
  };
}
