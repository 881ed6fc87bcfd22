import { type ReactNode, useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { checkoutAwaitingConsent } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { type Consent, ConsentDialog } from '../worktrees/consent-dialog.tsx';

type Job = (skipScripts: boolean) => Promise<void>;

export interface Request {
  busy: boolean;
  error?: string;
  setError(message: string | undefined): void;
  /** While there is one, it is shown in place of the form. */
  consentDialog: ReactNode;
  run(job: Job): Promise<void>;
}

/** A form's request to the engine. If a repository's script needs consent, the user is asked and it is tried again. */
export function useRequest(): Request {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const [consentDialog, setConsentDialog] = useState<ReactNode>();
  const isOpen = useRef(false);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);

  async function withConsent(job: Job): Promise<void> {
    try {
      await job(false);
    } catch (failure) {
      const path = checkoutAwaitingConsent(failure);
      if (!path || !isOpen.current) throw failure;
      const scripts = (await call('worktree.repository', { path }))?.scripts ?? [];
      const asked = scripts.filter(({ needsConsent }) => needsConsent);
      const answer = await new Promise<Consent>((resolve) =>
        setConsentDialog(<ConsentDialog scripts={asked} onAnswer={resolve} />),
      );
      setConsentDialog(undefined);
      if (answer === 'allow')
        await call('worktree.trustScripts', { path, hashes: scripts.map(({ hash }) => hash) });
      if (answer !== 'cancel') await job(answer === 'skip');
    }
  }

  async function run(job: Job): Promise<void> {
    if (busy) return;
    setBusy(true);
    setError(undefined);
    // The form may have been closed while a hook or a script ran.
    await withConsent(job).catch((failure: unknown) =>
      isOpen.current ? setError(messageOf(failure)) : attempt(Promise.reject(failure)),
    );
    setBusy(false);
  }

  return { busy, error, setError, consentDialog, run };
}
