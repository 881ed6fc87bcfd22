import { useEffect, useState } from 'react';
import type { RepoSummary } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';

const TYPING_PAUSE_MS = 120;

/** Null outside a repository, and for a folder that does not exist. The last answer stands until the next. */
export function useRepository(path: string): RepoSummary | null | undefined {
  const [repository, setRepository] = useState<RepoSummary | null>();
  useEffect(() => {
    let isCurrent = true;
    const look = async (): Promise<void> => {
      const found = await call('worktree.repository', { path }).catch(() => null);
      if (isCurrent) setRepository(found);
    };
    const timer = setTimeout(look, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [path]);
  return repository;
}
