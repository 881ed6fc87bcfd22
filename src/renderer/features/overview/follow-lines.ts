import { useEffect, useState } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../../shared/errors.ts';
import { call } from '../../bridge.ts';
import { useHidden } from '../../ui/use-hidden.ts';

/** Cards that are only scrolled past are never read. */
const SETTLE_MS = 60;
const RETRY_MS = 3000;

const viewer = crypto.randomUUID();

/** Each card's last lines, as they were when it was last in sight. */
export const useLines = create<Record<string, string[] | undefined>>(() => ({}));

/** Keeps these sessions' lines fresh while the window can be seen. Returns what went wrong, if it cannot. */
export function useFollowedLines(ids: string[]): string | undefined {
  const isHidden = useHidden();
  const [problem, setProblem] = useState<string>();
  const followed = isHidden ? '' : ids.toSorted().join(' ');
  const isFollowing = followed !== '';

  useEffect(() => {
    if (!followed) return;
    let isCurrent = true;
    let timer = setTimeout(follow, SETTLE_MS);
    async function follow(): Promise<void> {
      try {
        // An answer is kept even when a later call has taken this one's place, as it is not given twice.
        useLines.setState(await call('overview.follow', { viewer, sessionIds: followed.split(' ') }));
        setProblem(undefined);
        if (isCurrent) void follow();
      } catch (error) {
        setProblem(messageOf(error));
        if (isCurrent) timer = setTimeout(follow, RETRY_MS);
      }
    }
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [followed]);

  useEffect(() => {
    if (!isFollowing) return;
    // If this fails, the engine lets go by itself.
    return () => void call('overview.follow', { viewer, sessionIds: [] }).catch(() => {});
  }, [isFollowing]);

  return problem;
}
