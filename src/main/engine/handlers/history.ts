import { resolve } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import type { PastConversation } from '../../../shared/history.ts';
import { worktreeAt } from '../../../shared/worktree.ts';
import { AGENTS } from '../../agents/tools.ts';
import type { Freshness } from '../../history/history.ts';
import { ownerFinder } from '../../history/owners.ts';
import { findSession } from '../../registry/find-session.ts';
import type { WorktreeRecord } from '../../registry/records.ts';
import { expandHome } from '../../system/files.ts';
import { realFolder } from '../../worktrees/records.ts';
import type { EngineControls } from './engine.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';
import { resumeConversation } from './history-resume.ts';

const WARM_UP_MS = 60_000;
const AS_IT_IS: Freshness = { asOf: 0, patienceMs: 0 };
const CAUGHT_UP: Freshness = { patienceMs: 60_000 };

export function historyHandlers(
  parts: EngineParts,
  { desktop, showProfile }: EngineControls,
): Handlers<Named<'history'>> {
  const { history, registry } = parts;
  // Once there is an index, the app keeps it near enough to current that the first search is quick.
  if (desktop) setTimeout(() => history.updateIfUsed(), WARM_UP_MS).unref();
  const profiles = (): EngineParts[] => [parts, ...parts.everyProfile().filter((other) => other !== parts)];

  /** Removed ones too, whose conversations stay. */
  const worktrees = (): WorktreeRecord[] =>
    profiles().flatMap(({ registry: { data } }) => [
      ...data.worktrees,
      ...data.savedWork.map((saved) => saved.worktree),
    ]);

  function foldersOf(project: string): string[] {
    const given = resolve(expandHome(project));
    const names = [given, realFolder(given)];
    return [...names, ...worktrees().flatMap(({ repo, path }) => (names.includes(repo) ? path : []))];
  }

  function withSessions(): (conversation: PastConversation) => PastConversation {
    const ownerOf = ownerFinder(profiles());
    return (conversation) => {
      const owner = ownerOf(conversation);
      const session = owner && {
        id: owner.session.id,
        title: owner.session.title,
        profile: owner.profile.profile,
      };
      return { ...conversation, session };
    };
  }

  /** The index catches up only if it does not have the conversation yet. */
  async function find(named: { conversation: string; folder?: string }): Promise<PastConversation> {
    const known = await history.ask('findConversation', named, AS_IT_IS).catch(() => undefined);
    if (known) return known.result;
    const index = await history.update(CAUGHT_UP);
    return history.ask('findConversation', named, AS_IT_IS).then(
      ({ result }) => result,
      (error: unknown) => {
        if (index.isCurrent) throw error;
        throw new MusterError(
          'TIMEOUT',
          'The index has not reached this conversation yet. Try again in a minute.',
        );
      },
    );
  }

  return {
    'history.update': (freshness) => history.update(freshness),

    'history.search': async ({ project, asOf = Date.now(), patienceMs, ...filters }) => {
      const names = AGENTS.map(({ name }) => name);
      if (filters.tool !== undefined && !names.includes(filters.tool)) {
        throw new MusterError(
          'INVALID_INPUT',
          `There is no agent "${filters.tool}". Choose one of ${names.join(', ')}.`,
        );
      }
      const folders = project ? foldersOf(project) : undefined;
      const { result, index } = await history.ask('search', { ...filters, folders }, { asOf, patienceMs });
      const withSession = withSessions();
      const hits = result.hits.map((hit) => ({ ...hit, conversation: withSession(hit.conversation) }));
      return { hits, hasMore: result.hasMore, index };
    },

    'history.projects': async () => {
      const known = worktrees();
      const { result } = await history.ask('projects', undefined, AS_IT_IS);
      return [...Map.groupBy(result, ({ path }) => worktreeAt(known, path)?.repo ?? path)].map(
        ([path, folders]) => ({
          path,
          conversations: folders.reduce((sum, { conversations }) => sum + conversations, 0),
        }),
      );
    },

    'history.ofSession': async ({ session }) => {
      const { title, conversation, forkedFrom } = findSession(registry, session);
      const held = conversation?.hasHistory ? conversation : (forkedFrom?.conversation ?? conversation);
      if (!held)
        throw new MusterError(
          'INVALID_OPERATION',
          `"${title}" has no conversation yet. Send it a prompt first.`,
        );
      // The newest transcripts are read first, so this is enough for one that has just grown.
      await history.update({ patienceMs: 1000 });
      return (await find({ conversation: held.id, folder: held.folder })).source;
    },

    'history.version': async (input) => (await history.ask('versionOf', input, AS_IT_IS)).result,

    'history.read': async (input) => {
      const { result } = await history.ask('readPassages', input, AS_IT_IS);
      return { ...result, conversation: withSessions()(result.conversation) };
    },

    'history.messages': async (input) => (await history.ask('readMessages', input, AS_IT_IS)).result,

    'history.resume': async (input, request) => {
      const conversation = await find({ conversation: input.conversation });
      const session = await resumeConversation(profiles(), conversation, input, request);
      if (input.show && session.profile !== parts.profile) {
        showProfile(session.profile);
        desktop?.show(session.id);
      }
      return session;
    },
  };
}
