import { useCallback, useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import {
  hasUncommitted,
  isMidTurn,
  nothingToMerge,
  type Removal,
  type WorktreeReport,
} from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { type Request, useRequest } from '../forms/use-request.tsx';
import { closeAfter } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { restore } from './restore.ts';

interface Deletion {
  target: string;
  force: boolean;
  skipScripts: boolean;
  confirmed: string;
}

interface Ending extends Request {
  /** Absent while git is asked. */
  report?: WorktreeReport;
  isBusyAgent: boolean;
  end(operation: (deletion: Deletion) => Promise<Removal>): void;
}

function tell({ session, mergedInto, hadNothingToMerge, notes, saved, scriptOutput }: Removal): void {
  const removed = `Removed “${session?.title}”.`;
  const done = !mergedInto
    ? removed
    : hadNothingToMerge
      ? `${nothingToMerge(mergedInto)} ${removed}`
      : `Merged “${session?.title}” into ${mergedInto}.`;
  const sentences = [done, ...notes, ...(saved ? [`Saved ${saved.summary}.`] : [])].join(' ');
  announce(
    scriptOutput ? `${sentences}\n\nThe teardown script printed:\n${scriptOutput}` : sentences,
    saved && { label: 'Restore', run: () => attempt(restore(saved.id)) },
  );
}

/** What the Finish and Delete dialogs share. They are forced only past what the user has been shown. */
export function useEnding({ id }: Session): Ending {
  const request = useRequest();
  const { setError } = request;
  const [report, setReport] = useState<WorktreeReport>();
  const isBusyAgent = useWorkspace((state) => isMidTurn(state.byId.get(id)));
  const look = useCallback(() => call('worktree.inspect', { target: id }).then(setReport), [id]);
  useEffect(() => void look().catch((failure: unknown) => setError(messageOf(failure))), [look, setError]);

  function end(operation: Parameters<Ending['end']>[0]): void {
    if (!report) return;
    const { work } = report;
    const force = isBusyAgent || hasUncommitted(work);
    async function job(skipScripts: boolean): Promise<void> {
      try {
        tell(await operation({ target: id, force, skipScripts, confirmed: work.fingerprint }));
      } catch (failure) {
        await look().catch(() => {});
        throw failure;
      }
    }
    void request.run((skipScripts) => closeAfter(() => job(skipScripts)));
  }

  return { ...request, report, isBusyAgent, end };
}
