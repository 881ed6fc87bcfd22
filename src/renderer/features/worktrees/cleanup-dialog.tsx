import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../../shared/numbers.ts';
import type { SavedWork } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError, LABEL } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useRequest } from '../forms/use-request.tsx';
import { closeOverlay, openOverlay, useOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { Age } from '../sessions/age.tsx';
import { shortPath } from '../workspace/store.ts';

const load = () => Promise.all([call('worktree.cleanup', {}), call('worktree.list', {})]);

function Row({ name, detail, children }: { name: string; detail: string; children?: ReactNode }): ReactNode {
  return (
    <li aria-label={name} className="flex items-center gap-2 py-2 pr-2 pl-3">
      <div className="min-w-0 flex-1 select-text">
        <p className="truncate font-medium">{name}</p>
        <p className="text-sm wrap-anywhere text-muted">{detail}</p>
      </div>
      {children}
    </li>
  );
}

function Rows({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className={LABEL}>{title}</h3>
      <ul className="divide-y rounded-md border">{children}</ul>
    </section>
  );
}

/** A refusal for work goes on to list it, and to name a flag of the command. */
function causeOf(refusal: string, path: string): string {
  return refusal.startsWith(`${path} holds `)
    ? `It${refusal.slice(path.length).split(/[:\n]/, 1)[0]}.`
    : refusal;
}

function askToDiscard({ id, branch = id, summary }: SavedWork): void {
  openOverlay({
    kind: 'confirm',
    title: 'Delete this saved work for good?',
    text: `What was saved of ${branch} (${summary}) cannot be restored afterwards.`,
    action: 'Delete for good',
    onConfirm: () =>
      attempt(
        call('worktree.discardSaved', { saved: id }).then(
          () => useOverlay.getState() ?? openOverlay({ kind: 'clean-worktrees' }),
        ),
      ),
  });
}

/** The worktrees that no session uses, and what was saved of deleted ones. */
export function CleanupDialog(): ReactNode {
  const { value, error: fault, reload } = useLoaded(load);
  const { busy, error, run } = useRequest();
  const [unused = [], { saved } = { saved: [] }] = value ?? [];
  const removable = unused.filter(({ refusal }) => !refusal);

  async function removeAll(): Promise<void> {
    const results = await call('worktree.cleanup', { apply: true });
    reload();
    const refusals = results.flatMap(({ worktree, refusal }) =>
      refusal && removable.some((one) => one.worktree.id === worktree.id) ? refusal : [],
    );
    if (refusals.length > 0) throw new Error(refusals.join('\n'));
  }

  const rowOf = ({
    worktree: { id, branch, path, createdFolder },
    ignored,
    refusal,
  }: (typeof unused)[number]): ReactNode => {
    const fate = !createdFolder
      ? 'Its folder stays.'
      : ignored.length > 0
        ? `Saved first: ${ignored.join(', ')}.`
        : '';
    return (
      <Row
        key={id}
        name={branch ?? 'Detached HEAD'}
        detail={[shortPath(path), refusal ? causeOf(refusal, path) : fate].filter(Boolean).join(' · ')}
      />
    );
  };

  return (
    <Dialog title="Clean up worktrees" className="w-150" onClose={closeOverlay}>
      <DialogBody takesFocus>
        {unused.length === 0 && !fault && (
          <p role="status" className="text-muted">
            {value ? 'No worktree is left without a session.' : 'Looking at the worktrees…'}
          </p>
        )}
        <Rows title="No session, and no work that would be lost">{removable.map(rowOf)}</Rows>
        <Rows title="No session, but these stay">{unused.filter(({ refusal }) => refusal).map(rowOf)}</Rows>
        <Rows title="Saved from deleted worktrees">
          {saved.map((work) => (
            <Row
              key={work.id}
              name={work.branch ?? work.id}
              detail={`${shortPath(work.repo)} · ${work.summary}`}
            >
              <span className="shrink-0 text-xs text-faint">
                <Age since={work.savedAt} />
              </span>
              <IconButton
                icon={Trash2}
                label={`Delete what was saved of ${work.branch ?? work.id}`}
                onClick={() => askToDiscard(work)}
              />
            </Row>
          ))}
        </Rows>
      </DialogBody>
      <FormError message={error ?? fault} />
      <DialogFooter>
        <Button onClick={closeOverlay}>Done</Button>
        {removable.length > 0 && (
          <Button variant="danger" aria-busy={busy} onClick={() => void run(removeAll)}>
            Remove {count(removable.length, 'worktree')}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
