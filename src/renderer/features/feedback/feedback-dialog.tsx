import { type ReactNode, useState } from 'react';
import type { Result } from '../../../shared/contract.ts';
import { call, desktop } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { FormError, TextField } from '../../ui/form.tsx';
import { useRequest } from '../forms/use-request.tsx';
import { copyText } from '../overlays/copy.ts';
import { closeAfter, closeOverlay } from '../overlays/store.ts';
import { announce } from '../overlays/toast-store.ts';
import { MaskedLine } from '../sharing/masked-line.tsx';
import { shortPath } from '../workspace/store.ts';

export function FeedbackDialog(): ReactNode {
  const { busy, error, run } = useRequest();
  const [description, setDescription] = useState('');
  const [report, setReport] = useState<Result<'feedback.prepare'>>();

  const prepare = async (): Promise<void> => setReport(await call('feedback.prepare', { description }));

  async function save(text: string): Promise<void> {
    const path = await desktop('saveText', { name: 'muster-report.md', extension: 'md', text });
    if (!path) return;
    closeOverlay();
    announce(`Saved the report as ${shortPath(path)}`);
  }

  return (
    <Dialog isForWriting title="Report a problem" className="w-170" onClose={closeOverlay}>
      <DialogBody>
        {report ? (
          <>
            <TextField
              key="report"
              autoFocus
              label="The report, which you can edit"
              kind="code-lines"
              value={report.text}
              className="h-[44vh]"
              onChange={(text) => setReport({ ...report, text })}
            />
            <MaskedLine masked={report.masked} />
          </>
        ) : (
          <TextField
            autoFocus
            label="What happened?"
            kind="lines"
            value={description}
            placeholder="What you did, what you expected, and what happened"
            hint="Muster adds its versions, checks and latest errors, with secrets masked. It sends nothing."
            className="h-32"
            onChange={setDescription}
          />
        )}
      </DialogBody>
      <FormError message={error} />
      {report ? (
        <DialogFooter key="report">
          <Button className="mr-auto" onClick={() => setReport(undefined)}>
            Back
          </Button>
          <Button onClick={() => void run(() => save(report.text))}>Save…</Button>
          <Button
            variant="primary"
            onClick={() => void run(() => closeAfter(() => copyText(report.text, 'Copied the report')))}
          >
            Copy report
          </Button>
        </DialogFooter>
      ) : (
        <DialogFooter>
          <Button onClick={closeOverlay}>Cancel</Button>
          <Button variant="primary" aria-busy={busy} onClick={() => void run(prepare)}>
            {busy ? 'Collecting…' : 'Prepare report'}
          </Button>
        </DialogFooter>
      )}
    </Dialog>
  );
}
