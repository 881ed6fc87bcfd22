import { type ReactNode, useCallback, useState } from 'react';
import { isRunning } from '../../../shared/automation.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError, TextField, Warning } from '../../ui/form.tsx';
import { useLive } from '../automation/use-live.ts';
import { useRequest } from '../forms/use-request.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { MaskedLine } from '../sharing/masked-line.tsx';

/** It shows the source and not the rendered page, in which a comment or a link's target would be hidden. */
export function DraftDialog({ conductor, finding }: { conductor: string; finding: string }): ReactNode {
  const loaded = useLive(useCallback(() => call('improve.get', { conductor }), [conductor]));
  const { busy, error, run } = useRequest();
  const [edited, setEdited] = useState<string>();
  const [typedRepository, setRepository] = useState<string>();
  const draft = loaded.value?.drafts.find((one) => one.finding === finding);
  const repository = typedRepository ?? loaded.value?.repository ?? '';
  const checked = draft ? `${draft.title}\n\n${draft.body}` : '';
  const text = edited ?? checked;
  const isOpen = !!draft && !isRunning(draft) && draft.stage !== 'filed';
  const isReady = draft?.stage === 'ready' && text === checked;

  async function act(): Promise<void> {
    if (isReady) await call('improve.file', { conductor, finding, repository, checksum: draft.checksum });
    else await call('improve.draft', { conductor, finding, text });
    setEdited(undefined);
  }

  return (
    <Dialog isForWriting title={`Issue draft for ${finding}`} className="w-170" onClose={closeOverlay}>
      <DialogBody>
        <p role="status" className="text-muted wrap-anywhere select-text">
          {text === checked ? draft?.summary : 'Your edits need the three checks before they can be filed'}
        </p>
        {draft?.state === 'done' && draft.concerns.length > 0 && (
          <Warning>The auditor notes: {draft.concerns.join(' · ')}</Warning>
        )}
        <TextField
          label="Title and body"
          kind="code-lines"
          value={text}
          readOnly={!isOpen}
          className="min-h-40"
          onChange={setEdited}
        />
        {isReady && (
          <>
            <MaskedLine masked={draft.masked} />
            <TextField
              label="Repository on GitHub"
              kind="code"
              placeholder="owner/name"
              value={repository}
              onChange={setRepository}
            />
          </>
        )}
      </DialogBody>
      <FormError message={error ?? loaded.error} />
      <DialogFooter>
        <Button onClick={closeOverlay}>Close</Button>
        {isOpen && (
          <Button
            key={String(isReady)}
            variant="primary"
            disabled={busy || (isReady && !repository.trim())}
            onClick={() => void run(act)}
          >
            {isReady ? 'File exactly this' : 'Check again'}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
