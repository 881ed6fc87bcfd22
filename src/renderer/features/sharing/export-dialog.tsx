import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { type ExportResult, EXTENSIONS, type ShareFormat } from '../../../shared/sharing.ts';
import { call, desktop } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, FormError, LABEL, SelectField, Warning } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useRequest } from '../forms/use-request.tsx';
import { copyText } from '../overlays/copy.ts';
import { closeAfter, closeOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { shortPath } from '../workspace/store.ts';

const FORMATS: [ShareFormat, string][] = [
  ['json', 'Share file, which someone else can resume'],
  ['markdown', 'Markdown, for reading'],
];

function MaskedList({ masked }: Pick<ExportResult, 'masked'>): ReactNode {
  return (
    <section aria-label="Masked" aria-busy={!masked} className="min-h-24">
      <h3 className={LABEL}>Masked</h3>
      {masked?.length ? (
        <ul className="divide-y rounded-md border text-sm">
          {masked.map(({ kind, count }) => (
            <li key={kind} className="flex justify-between gap-4 px-2.5 py-1.5">
              <span className="truncate first-letter:uppercase">{kind}</span>
              <span className="text-muted tabular-nums">{count}</span>
            </li>
          ))}
        </ul>
      ) : (
        <p className="rounded-md border px-2.5 py-1.5 text-sm text-muted">
          {masked ? 'Found nothing to mask.' : 'Looking for secrets…'}
        </p>
      )}
      <p className="mt-2 text-sm text-faint">
        No scanner finds every secret, so read it before you share it.
      </p>
    </section>
  );
}

export function ExportDialog({ session }: { session: Session }): ReactNode {
  const { busy, error, run } = useRequest();
  const [format, setFormat] = useState<ShareFormat>(session.canShare ? 'json' : 'markdown');
  const [includeThinking, setIncludeThinking] = useState(false);
  const [mask, setMask] = useState(true);
  const choices = useMemo(
    () => ({ session: session.id, format, includeThinking, mask }),
    [session.id, format, includeThinking, mask],
  );
  const preview = useLoaded(useCallback(() => call('share.export', { ...choices, dryRun: true }), [choices]));

  async function save(): Promise<void> {
    const name = preview.value?.name ?? '';
    const output = await desktop('pickSaveFile', { name, extension: EXTENSIONS[format] });
    if (!output) return;
    // The system's dialog has asked before replacing a file.
    await call('share.export', { ...choices, output, overwrite: true });
    closeOverlay();
    announce(`Exported to ${shortPath(output)}`, {
      label: 'Copy path',
      run: () => attempt(desktop('writeClipboard', { text: output })),
    });
  }

  async function copy(): Promise<void> {
    const { text = '' } = await call('share.export', { ...choices, output: null });
    await copyText(text, `Copied “${session.title}” as Markdown`);
  }

  return (
    <Dialog title={`Export “${session.title}”`} className="w-120" onClose={closeOverlay}>
      <DialogBody>
        <SelectField
          label="Format"
          value={format}
          options={FORMATS.filter(([one]) => one !== 'json' || session.canShare)}
          onChange={setFormat}
        />
        <div className="flex flex-col gap-2.5">
          <Checkbox checked={mask} onChange={setMask}>
            Mask secrets and home paths, and leave out images
          </Checkbox>
          <Checkbox checked={includeThinking} onChange={setIncludeThinking}>
            Include the model’s reasoning
          </Checkbox>
        </div>
        {!mask && <Warning>Any key or password that the agent has read will be in the file.</Warning>}
        {mask && !preview.error && <MaskedList masked={preview.value?.masked} />}
      </DialogBody>
      <FormError message={error ?? preview.error} />
      <DialogFooter>
        <Button onClick={closeOverlay}>Cancel</Button>
        {format === 'markdown' && (
          <Button disabled={!preview.value} onClick={() => void run(() => closeAfter(copy))}>
            Copy
          </Button>
        )}
        <Button variant="primary" disabled={!preview.value} aria-busy={busy} onClick={() => void run(save)}>
          Save…
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
