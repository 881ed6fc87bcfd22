import { type ReactNode, useCallback, useState } from 'react';
import { count } from '../../../shared/numbers.ts';
import type { SharePreview } from '../../../shared/sharing.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, Field, FormError } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { openSession } from '../layout/operations.ts';
import { navigate } from '../layout/store.ts';
import { FolderField, recentFolders } from '../new-session/folder-field.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { shortPath } from '../workspace/store.ts';

const TITLE = 'Import a shared conversation';
const nameOf = (path: string): string | undefined => path.split('/').at(-1);

function ShareCard({ share }: { share: SharePreview }): ReactNode {
  const facts = [
    count(share.prompts, 'prompt'),
    share.exportedBy && `from ${share.exportedBy}`,
    share.exportedAt && new Date(share.exportedAt).toLocaleDateString(undefined, { dateStyle: 'medium' }),
    share.originalProject,
  ];
  return (
    <section aria-label="Shared conversation" className="rounded-md border px-3 py-2.5">
      <h3 className="truncate font-medium">{share.title}</h3>
      <p className="truncate text-sm text-faint">{facts.filter(Boolean).join(' · ')}</p>
      <p className="mt-2 line-clamp-3 text-sm wrap-anywhere text-muted">{share.firstPrompt}</p>
    </section>
  );
}

function ImportForm({ file, share }: { file: string; share: SharePreview }): ReactNode {
  const [path, setPath] = useState(
    () => recentFolders().find((folder) => nameOf(folder) === nameOf(share.originalProject)) ?? '',
  );
  const [start, setStart] = useState(true);

  async function add(): Promise<void> {
    if (!path.trim()) throw new Error('Choose the folder in which the conversation goes on.');
    const { session } = await call('share.import', { file, path: path.trim(), start });
    navigate((layout) => openSession(layout, session.id));
  }

  return (
    <FormDialog title={TITLE} action="Import" busyAction="Importing…" className="w-130" onSubmit={add}>
      <ShareCard share={share} />
      <Field label="Your copy of the project">
        {(id) => <FolderField id={id} value={path} onChange={setPath} />}
      </Field>
      <Checkbox checked={start} onChange={setStart}>
        Start it now
      </Checkbox>
      <p className="text-sm text-faint">
        It runs with your own settings and permissions. The agent takes the messages as its history, so import
        only from someone you trust.
      </p>
    </FormDialog>
  );
}

export function ImportShareDialog({ file }: { file: string }): ReactNode {
  const { value: share, error } = useLoaded(useCallback(() => call('share.inspect', { file }), [file]));
  if (share) return <ImportForm file={file} share={share} />;
  return (
    <Dialog title={TITLE} className="w-130" onClose={closeOverlay}>
      {!error && <p className="px-5 pb-5 wrap-anywhere text-muted">Reading {shortPath(file)}…</p>}
      <FormError message={error} />
      <DialogFooter>
        <Button onClick={closeOverlay}>Cancel</Button>
      </DialogFooter>
    </Dialog>
  );
}
