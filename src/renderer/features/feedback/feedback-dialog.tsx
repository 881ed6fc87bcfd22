import { type ReactNode, useState } from 'react';
import type { Result } from '../../../shared/contract.ts';
import { call, desktop } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Field, FormError } from '../../ui/form.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { announce } from '../overlays/toast-store.ts';
import { MaskedLine } from '../sharing/masked-line.tsx';
import { useRequest } from '../forms/use-request.tsx';

export function FeedbackDialog(): ReactNode {
  const { busy, error, run } = useRequest();
  const [description, setDescription] = useState('');
  const [report, setReport] = useState<Result<'feedback.prepare'>>();

  async function next(): Promise<void> {
    if (!report) return setReport(await call('feedback.prepare', { description }));
    await desktop('writeClipboard', { text: report.text });
    closeOverlay();
    announce('Copied the report');
  }

  return (
    <Dialog title="Report a problem" className="w-170" onClose={closeOverlay}>
      <div className="flex flex-col gap-2 overflow-y-auto px-5 pb-5">
        {report ? (
          <>
            <Field key="report" label="The report, which you can edit">
              {(id) => (
                <textarea
                  id={id}
                  autoFocus
                  spellCheck={false}
                  value={report.text}
                  className="field block h-[44vh] resize-none font-mono text-sm"
                  onChange={({ target }) => setReport({ ...report, text: target.value })}
                />
              )}
            </Field>
            <MaskedLine masked={report.masked} />
          </>
        ) : (
          <>
            <Field label="What happened?">
              {(id) => (
                <textarea
                  id={id}
                  autoFocus
                  value={description}
                  placeholder="What you did, what you expected, and what happened"
                  className="field block h-32 resize-none"
                  onChange={({ target }) => setDescription(target.value)}
                />
              )}
            </Field>
            <p className="text-sm text-faint">
              Muster adds its versions, checks and latest errors, with secrets masked. It sends nothing.
            </p>
          </>
        )}
      </div>
      <FormError message={error} />
      <DialogFooter>
        <Button onClick={report ? () => setReport(undefined) : closeOverlay}>
          {report ? 'Back' : 'Cancel'}
        </Button>
        <Button variant="primary" aria-busy={busy} onClick={() => void run(next)}>
          {report ? 'Copy report' : busy ? 'Collecting…' : 'Prepare report'}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
