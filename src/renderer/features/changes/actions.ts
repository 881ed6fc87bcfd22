import type { ChangedFile, Conflict, PullRequest, ReviewComment } from '../../../shared/changes.ts';
import { count } from '../../../shared/numbers.ts';
import { call, desktop } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { showEditor } from '../sessions/editor-pane.ts';
import { isLine } from './diff-rows.ts';
import { refresh } from './follow-changes.ts';
import { baseName } from './marks.tsx';
import { changeReview, type Review, rowsOf, selectedFile, selectionOf, useReview } from './store.ts';

const pathsOf = ({ path, oldPath }: ChangedFile): string[] => (oldPath ? [path, oldPath] : [path]);
const said = (text: string): Partial<Review> => ({ status: { text } });

/** Runs a job for the focused session, and applies what it returns. `busy` is shown meanwhile, and keeps it from running twice. */
function perform(
  job: (session: string, review: Review) => Promise<Partial<Review> | void>,
  busy?: string,
): void {
  const review = useReview.getState();
  const session = review.sessionId;
  if (!session || (busy && review.status?.text === busy)) return;
  if (busy) useReview.setState({ status: { text: busy, isBusy: true } });
  const settle = (change?: Partial<Review> | void): void =>
    changeReview(session, () => ({ ...(busy && { status: undefined }), ...change }));
  attempt(
    job(session, review)
      .then(settle, (error: unknown) => (settle(), Promise.reject(error)))
      .finally(refresh),
  );
}

export function markViewed(file: ChangedFile, viewed = !file.isViewed): void {
  useReview.setState(({ changes }) => ({
    changes: changes && {
      ...changes,
      files: changes.files.map((own) => (own === file ? { ...own, isViewed: viewed } : own)),
    },
  }));
  perform((session) =>
    call('changes.markViewed', { session, path: file.path, blob: file.blobs.new, viewed }),
  );
}

export function toggleStaged(file: ChangedFile): void {
  if (!file.staging) return;
  perform((session) =>
    call('changes.stage', { session, paths: pathsOf(file), staged: file.staging !== 'staged' }),
  );
}

export function toggleAllStaged(): void {
  perform((session, { changes }) => {
    const staged = !!changes?.files.some(({ staging }) => staging && staging !== 'staged');
    return call('changes.stage', { session, paths: [], staged });
  });
}

export function discard(file: ChangedFile): void {
  perform(async (session, { discards }) => {
    const { ref } = await call('changes.discard', { session, paths: pathsOf(file) });
    return { discards: [...discards, { ref, path: file.path }] };
  }, 'Discarding…');
}

export function undoDiscard(): void {
  perform(async (session, { discards }) => {
    const last = discards.at(-1);
    if (!last) return undefined;
    await call('changes.undoDiscard', { session, ref: last.ref });
    return { discards: discards.slice(0, -1), ...said(`Restored ${baseName(last.path)}.`) };
  }, 'Restoring…');
}

export function openInEditor(): void {
  perform(async (session, review) => {
    const path = selectedFile(review)?.path;
    if (!path) return;
    const rows = rowsOf(review);
    const line =
      rows
        .slice(selectionOf(rows, review).at)
        .filter(isLine)
        .find((row) => row.new)?.new ?? 1;
    await showEditor(await call('changes.edit', { session, path, line }), session);
  });
}

export function editComment({ id, path, side, line, endLine, text }: ReviewComment): void {
  useReview.setState(({ draft }) => ({
    draft: draft?.text ? draft : { path, side, line, endLine, text, target: { id } },
  }));
}

export function saveDraft(): void {
  perform(async (session, { draft }) => {
    if (!draft?.text.trim()) return { draft: undefined };
    const { target, ...comment } = draft;
    if ('id' in target) await call('comment.edit', { session, id: target.id, text: comment.text });
    else await call('comment.add', { session, ...target, ...comment });
    return { draft: undefined, anchor: undefined };
  }, 'Saving…');
}

export function resolveComment({ id }: ReviewComment): void {
  perform((session) => call('comment.resolve', { session, id }));
}

export function sendComments(): void {
  perform(async (session) => {
    const sent = await call('comment.send', { session });
    return said(
      `Sent ${count(sent.count, 'comment')}. A busy agent reads ${sent.count > 1 ? 'them' : 'it'} after its turn.`,
    );
  }, 'Sending…');
}

export function startCommit(): void {
  useReview.setState({ isCommitting: true });
}

export function commit(): void {
  perform(async (session, { commitMessage: message }) => {
    await call('changes.commit', { session, message });
    return { isCommitting: false, commitMessage: '', ...said('Committed.') };
  }, 'Committing…');
}

export function push(): void {
  perform(
    async (session) => said(`Pushed to ${(await call('changes.push', { session })).remote}.`),
    'Pushing…',
  );
}

export function showPullRequest(existing: PullRequest | undefined): void {
  if (existing) return attempt(desktop('openLink', { url: existing.url }));
  perform(async (session) => {
    await call('pullRequest.create', { session });
    return said('Created the pull request.');
  }, 'Creating the pull request…');
}

export function askToRebase({ with: onto }: Conflict): void {
  perform(async (session) => {
    await call('conflict.askToRebase', { session, onto });
    return said(`Asked the agent to rebase onto ${onto}.`);
  }, 'Asking…');
}
