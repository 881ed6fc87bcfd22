import type { ReactNode } from 'react';
import { addsAnything, type DeckImport, describeAdditions } from '../../../shared/agent-deck.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useRequest } from '../forms/use-request.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { ImportReport } from './import-report.tsx';
import { useDeckOffer } from './store.ts';

const loadPreview = (): Promise<DeckImport> => call('agentDeck.import', { dryRun: true });

async function runImport(): Promise<void> {
  const report = await call('agentDeck.import', {});
  closeOverlay();
  useDeckOffer.setState(false, true);
  const filled = report.profiles.filter(({ sessions }) => sessions.length > 0).map(({ name }) => name);
  const elsewhere = filled.includes(useWorkspace.getState().profile) ? undefined : filled[0];
  announce(
    `Imported ${describeAdditions(report) || 'the changes'} from agent-deck`,
    elsewhere
      ? { label: `Show ${elsewhere}`, run: () => attempt(call('profile.show', { name: elsewhere })) }
      : undefined,
  );
}

function summaryOf(preview: DeckImport): string {
  const from = preview.sources.map(shortPath).join(' and ');
  if (!addsAnything(preview)) return `There is nothing new in ${from}.`;
  return `This adds ${describeAdditions(preview) || 'what has changed'} from ${from}. Nothing there is changed, and nothing is started.`;
}

export function AgentDeckDialog(): ReactNode {
  const { busy, error, run } = useRequest();
  const { value: preview, error: previewError } = useLoaded(loadPreview);
  const isFinished = !!previewError || (!!preview && !addsAnything(preview));
  return (
    <Dialog title="Import from agent-deck" className="w-160" onClose={closeOverlay}>
      {!previewError && (
        <DialogBody takesFocus>
          <p role="status" className="wrap-anywhere text-muted">
            {preview ? summaryOf(preview) : 'Reading agent-deck’s data…'}
          </p>
          {preview && <ImportReport {...preview} />}
        </DialogBody>
      )}
      <FormError message={error ?? previewError} />
      <DialogFooter>
        <Button onClick={closeOverlay}>{isFinished ? 'Close' : 'Cancel'}</Button>
        {!isFinished && (
          <Button
            variant="primary"
            disabled={!preview}
            aria-busy={busy}
            className="w-24"
            onClick={() => void run(runImport)}
          >
            {busy ? 'Importing…' : 'Import'}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
