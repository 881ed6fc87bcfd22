import { type ReactNode, useCallback } from 'react';
import { type Draft, draftId, type Finding, findingsByKind } from '../../../shared/improve.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody } from '../../ui/dialog.tsx';
import { FormError, LABEL } from '../../ui/form.tsx';
import { showAutomation } from '../automation/show.ts';
import { useLive } from '../automation/use-live.ts';
import { useRequest } from '../forms/use-request.tsx';
import { closeOverlay, openDialog } from '../overlays/store.ts';
import { DraftDialog } from './draft-dialog.tsx';

const SHOWN_SOURCES = 3;

function FindingView({
  finding,
  draft,
  onDraft,
}: {
  finding: Finding;
  draft?: Draft;
  onDraft(): void;
}): ReactNode {
  const { id, title, detail, sources, count } = finding;
  return (
    <li aria-label={title} className="flex items-start gap-4 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere select-text">
        <h4 className="font-medium">
          <span className="mr-2 text-faint tabular-nums">{id}</span>
          {title}
        </h4>
        <p className="text-muted">{detail}</p>
        {sources.slice(0, SHOWN_SOURCES).map(({ part, line, time, quote }) => (
          <p key={`${part} ${line}`} className="border-l-2 pl-2 text-sm">
            <span className="mr-2 font-mono">{quote}</span>
            <span className="whitespace-nowrap text-faint" title={`${time} UTC`}>
              part {part}, line {line}
            </span>
          </p>
        ))}
        {count > SHOWN_SOURCES && <p className="text-sm text-faint">And {count - SHOWN_SOURCES} more.</p>}
      </div>
      <Button onClick={onDraft}>{draft ? 'Show draft' : 'Draft issue'}</Button>
    </li>
  );
}

export function FindingsDialog({ conductor }: { conductor: string }): ReactNode {
  const loaded = useLive(useCallback(() => call('improve.get', { conductor }), [conductor]));
  const { error, run } = useRequest();
  const { findings = [], drafts = [] } = loaded.value ?? {};
  const draftOf = (id: string): Draft | undefined => drafts.find(({ finding }) => finding === id);

  async function showDraft(finding: string): Promise<void> {
    if (!draftOf(finding)) await call('improve.draft', { conductor, finding });
    showAutomation({ kind: 'improvement', id: draftId(conductor, finding) });
    openDialog(<DraftDialog conductor={conductor} finding={finding} />);
  }

  return (
    <Dialog title={`Findings about ${conductor}`} className="w-190" onClose={closeOverlay}>
      <DialogBody>
        {loaded.value && findings.length === 0 && (
          <p className="text-muted">
            Nothing has been found yet. Run it again once the conductor has done more.
          </p>
        )}
        {findingsByKind(findings).map(
          ([heading, own]) =>
            own.length > 0 && (
              <section key={heading}>
                <h3 className={LABEL}>{heading}</h3>
                <ul className="divide-y rounded-md border">
                  {own.map((finding) => (
                    <FindingView
                      key={finding.id}
                      finding={finding}
                      draft={draftOf(finding.id)}
                      onDraft={() => void run(() => showDraft(finding.id))}
                    />
                  ))}
                </ul>
              </section>
            ),
        )}
      </DialogBody>
      <FormError message={error ?? loaded.error} />
    </Dialog>
  );
}
