import { MusterError } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import type { Push } from '../../../shared/workspace.ts';
import { findSession } from '../../registry/find-session.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import { Serial } from '../../system/serial.ts';
import { readChanges } from '../../worktrees/changes/changed-files.ts';
import { CheckoutWatch } from '../../worktrees/changes/checkout-watch.ts';
import { pinComments } from '../../worktrees/changes/comments.ts';
import { readContent } from '../../worktrees/changes/content.ts';
import { discard, undoDiscard } from '../../worktrees/changes/discard.ts';
import { editorEnvironment, openInEditor } from '../../worktrees/changes/editor.ts';
import { commit, push, stage } from '../../worktrees/changes/publish.ts';
import { PullRequests } from '../../worktrees/changes/pull-requests.ts';
import { type Checkout, checkoutOf, findCheckout, gitOf } from '../../worktrees/changes/session-checkout.ts';
import { isSent } from './comments.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

const PUSH_DELAY_MS = 100;

export function changeHandlers(
  parts: EngineParts,
  publish: (push: Push) => void,
): Handlers<Named<'changes' | 'pullRequest'>> {
  const { registry, reviews, marks, statuses, closing } = parts;
  const pullRequests = new PullRequests(parts, marks);
  const serial = new Serial();
  /** The panel reads one checkout again and again, which then need not be looked for each time. */
  let watched: { session: string; checkout: Promise<Checkout | undefined> } | undefined;
  let stopWatching: (() => void) | undefined;
  closing.addEventListener('abort', () => stopWatching?.());

  /** Two of them at once would fail on the index's lock. */
  async function write<Result>(
    session: string,
    job: (checkout: Checkout) => Promise<Result>,
  ): Promise<Result> {
    const checkout = await checkoutOf(parts, session);
    return serial.run(checkout.git.folder, () => job(checkout));
  }

  async function watch(found: Promise<Checkout | undefined> | undefined): Promise<void> {
    stopWatching?.();
    stopWatching = undefined;
    const checkout = await found;
    if (!checkout || closing.aborted) return;
    const { sessionId, git, repository } = checkout;
    const paced = new Paced(async () => publish({ type: 'changes', sessionId }), PUSH_DELAY_MS);
    const files = new CheckoutWatch(git, repository, () => paced.request());
    const stopListening = statuses.rested.add((id) => id === sessionId && paced.request());
    stopWatching = () => {
      files.close();
      paced.cancel();
      stopListening();
    };
    await files.ready;
  }

  return {
    'changes.list': async ({ session, scope }) => {
      const known = watched?.session === session ? await watched.checkout : undefined;
      const checkout = known ?? (await findCheckout(parts, session));
      if (!checkout) return null;
      const { sessionId, git, base } = checkout;
      const changes = await readChanges(git, scope, base);
      const { files, comments } = await pinComments(git, changes, reviews.comments(sessionId));
      const viewed = reviews.viewed(sessionId);
      const { tree: _tree, ...summary } = changes;
      return {
        ...summary,
        files: files.map((file) => ({ ...file, isViewed: viewed.get(file.path) === (file.blobs.new ?? '') })),
        comments: comments.map((comment) => ({ ...comment, isSent: isSent(parts, comment) })),
      };
    },

    'changes.content': async ({ session, path, blobs }) =>
      readContent(await gitOf(parts, findSession(registry, session)), path, blobs),

    'changes.watch': ({ session }) => {
      // The list tells why a checkout cannot be read.
      const checkout = session === null ? undefined : findCheckout(parts, session).catch(() => undefined);
      watched = session && checkout ? { session, checkout } : undefined;
      return serial.run('watch', () => watch(checkout));
    },

    'changes.markViewed': ({ session, path, blob = '', viewed }) =>
      reviews.setViewed(findSession(registry, session).id, path, viewed ? blob : undefined),

    'changes.stage': ({ session, paths, staged }) => write(session, ({ git }) => stage(git, paths, staged)),

    'changes.discard': async ({ session, paths }) => ({
      ref: await write(session, ({ git }) => discard(git, paths)),
    }),

    'changes.undoDiscard': ({ session, ref }) => write(session, ({ git }) => undoDiscard(git, ref)),

    // These would run the repository's hooks, and reach the network, outside an agent's sandbox.
    'changes.commit': async ({ session, message }, { caller }) => {
      await refuseAgent(parts, caller, 'commit through Muster');
      await write(session, ({ git }) => commit(git, message));
    },

    'changes.push': async ({ session }, { caller }) => {
      await refuseAgent(parts, caller, 'push through Muster');
      const { git, sessionId } = await checkoutOf(parts, session);
      const { remote } = await push(git);
      if (marks.get(sessionId).pullRequest) void pullRequests.find(sessionId);
      return { remote };
    },

    'changes.edit': async ({ session, path, line }) =>
      openInEditor((await checkoutOf(parts, session)).git.folder, path, line, await editorEnvironment(parts)),

    'pullRequest.find': async ({ session }) => {
      const { id } = findSession(registry, session);
      if (!(await pullRequests.program())) return { hasGh: false };
      return { hasGh: true, pullRequest: await pullRequests.find(id) };
    },

    'pullRequest.create': async ({ session }, { caller }) => {
      await refuseAgent(parts, caller, 'create a pull request through Muster');
      const { git, sessionId, base } = await checkoutOf(parts, session);
      if (!(await pullRequests.program()))
        throw new MusterError('NOT_INSTALLED', '"gh" was not found on your PATH. Install the GitHub CLI.');
      await pullRequests.create(git, await push(git), base);
      return pullRequests.find(sessionId);
    },
  };
}
