import type { ReactNode } from 'react';
import { type RepoScript, revealHidden } from '../../../shared/worktree.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { shortPath } from '../workspace/store.ts';

export type Consent = 'allow' | 'skip' | 'cancel';

const WHEN = { setup: 'Runs in each new worktree', teardown: 'Runs before a worktree is deleted' };

interface ConsentDialogProps {
  scripts: RepoScript[];
  onAnswer(answer: Consent): void;
}

/** The script takes the focus, so that an Enter meant for the form before it approves nothing. */
export function ConsentDialog({ scripts, onAnswer }: ConsentDialogProps): ReactNode {
  const [subject, it] = scripts.length === 1 ? ['script', 'it'] : ['scripts', 'them'];
  return (
    <Dialog
      isForWriting
      title={`Run this repository’s ${subject}?`}
      className="w-160"
      onClose={() => onAnswer('cancel')}
    >
      <DialogBody>
        <p className="text-muted">
          A script can do all that you can. Muster asks again whenever one changes.
        </p>
        {scripts.map(({ kind, path, text }) => (
          <section key={kind}>
            <div className="mb-1.5 flex items-baseline justify-between gap-3 text-sm">
              <h3 className="font-medium wrap-anywhere">{shortPath(path)}</h3>
              <span className="shrink-0 text-faint">{WHEN[kind]}</span>
            </div>
            <pre
              tabIndex={0}
              className="rounded-md border bg-terminal px-3 py-2 font-mono text-sm/5 whitespace-pre-wrap wrap-anywhere select-text"
            >
              {revealHidden(text.trimEnd())}
            </pre>
          </section>
        ))}
      </DialogBody>
      <DialogFooter>
        <Button className="mr-auto" onClick={() => onAnswer('skip')}>
          Go on without {it}
        </Button>
        <Button onClick={() => onAnswer('cancel')}>Cancel</Button>
        <Button variant="primary" onClick={() => onAnswer('allow')}>
          Allow and continue
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
