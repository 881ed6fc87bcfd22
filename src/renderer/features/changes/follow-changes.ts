import type { ChangedFile, ChangeScope } from '../../../shared/changes.ts';
import { messageOf } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import { call } from '../../bridge.ts';
import { useLayout } from '../layout/store.ts';
import { linesOf } from './diff-rows.ts';
import { panelOf } from './panel-layout.ts';
import { changeReview, selectedFile, selectFile, type Shown, useReview } from './store.ts';

/** Taking in a diff this large holds the page up for a few frames, so it waits for a pause in typing. */
const LARGE = { files: 200, lines: 5000 };
const TYPING_PAUSE_MS = 700;
const READ_DELAY_MS = 50;
/** Lets the first read's diff go first. */
const SECOND_READ_DELAY_MS = 400;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

function isLarge(): boolean {
  const { changes, shown } = useReview.getState();
  const lines = (shown?.lines.old.length ?? 0) + (shown?.lines.new.length ?? 0);
  return (changes?.files.length ?? 0) > LARGE.files || lines > LARGE.lines;
}

let latestRead = 0;

const contentKey = (file?: ChangedFile): string =>
  JSON.stringify([file?.path, file?.blobs.old, file?.blobs.new]);

/** Reads the focused session's changes. It never rejects. */
export async function refresh(scope: ChangeScope = panelOf(useLayout.getState()).scope): Promise<void> {
  const { sessionId: session } = useReview.getState();
  if (!session) return;
  const read = ++latestRead;
  const outcome = await call('changes.list', { session, scope }).then(
    (changes) => ({ changes, error: undefined }),
    (error: unknown) => ({ changes: undefined, error: messageOf(error) }),
  );
  const { sessionId, changes: before, path } = useReview.getState();
  if (read !== latestRead || sessionId !== session) return;
  useReview.setState(outcome);
  const files = outcome.changes?.files ?? [];
  if (outcome.error || files.some((file) => file.path === path)) return;
  // The file that takes the place of one that has left the list.
  const index = Math.max(before?.files.findIndex((file) => file.path === path) ?? 0, 0);
  selectFile((files[index] ?? files.at(-1))?.path);
}

async function readFile(session: string, file: ChangedFile): Promise<Shown> {
  const { path, blobs, kind } = file;
  const content: Shown['content'] =
    kind === 'submodule'
      ? { kind }
      : await call('changes.content', { session, path, blobs }).catch((error: unknown) => ({
          kind: 'failed' as const,
          cause: messageOf(error),
        }));
  const isText = content.kind === 'text';
  return {
    file,
    content,
    lines: { old: linesOf(isText ? content.old : ''), new: linesOf(isText ? content.new : '') },
  };
}

/** Keeps the review of a session current, until the function that it returns is called. */
export function followChanges(session: string, scope: ChangeScope): () => void {
  let isReading = false;
  let hasEnded = false;

  // One at a time, so that holding a key down through a thousand files reads only those that it can show.
  async function showSelected(): Promise<void> {
    const review = useReview.getState();
    const file = selectedFile(review);
    if (hasEnded || isReading || review.sessionId !== session || !file) return;
    if (contentKey(file) === contentKey(review.shown?.file)) return;
    isReading = true;
    const shown = await readFile(session, file);
    isReading = false;
    if (!hasEnded) changeReview(session, () => ({ shown }));
  }

  let lastKeyAt = 0;
  const noteKey = (): void => void (lastKeyAt = Date.now());
  window.addEventListener('keydown', noteKey, { capture: true });
  const paced = new Paced(async () => {
    if (isLarge() && Date.now() - lastKeyAt < TYPING_PAUSE_MS) paced.request();
    else await refresh(scope);
  }, READ_DELAY_MS);
  const stops = [
    () => window.removeEventListener('keydown', noteKey, { capture: true }),
    useReview.subscribe(() => void showSelected()),
    window.muster.subscribe(
      (push) => push.type === 'changes' && push.sessionId === session && paced.request(),
    ),
  ];
  // The second read covers what changed before the watch began. What fails here also fails there, and is shown.
  const watching = call('changes.watch', { session }).catch(() => {});
  void Promise.all([refresh(scope), watching]).then(async () => {
    await pause(SECOND_READ_DELAY_MS);
    paced.request();
    if (hasEnded || !useReview.getState().changes?.branch) return;
    const found = await call('pullRequest.find', { session }).catch(() => undefined);
    changeReview(session, () => ({ hasGh: found?.hasGh }));
  });
  return () => {
    hasEnded = true;
    paced.cancel();
    for (const stop of stops) stop();
    call('changes.watch', { session: null }).catch(() => {});
  };
}
