import { useEffect, useState } from 'react';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { InboxItem, ItemDetail } from '../../../shared/inbox.ts';
import { call } from '../../bridge.ts';
import { useWorkspace } from '../workspace/store.ts';

/** The whole of one item, read again when more becomes known of its question. It is kept once the item is gone. */
export function useDetail(item: InboxItem | undefined): { detail?: ItemDetail; error?: string } {
  const [loaded, setLoaded] = useState<ReturnType<typeof useDetail>>({});
  const id = item?.id;
  const asked = useWorkspace(({ byId }) => JSON.stringify(byId.get(item?.sessionId ?? '')?.question));
  useEffect(() => {
    if (id === undefined) return undefined;
    let isWanted = true;
    call('inbox.get', { item: id }).then(
      (detail) => isWanted && setLoaded({ detail }),
      (error: unknown) => {
        const isGone = error instanceof MusterError && ['QUESTION_CHANGED', 'NOT_FOUND'].includes(error.code);
        if (isWanted && !isGone) setLoaded({ error: messageOf(error) });
      },
    );
    return () => void (isWanted = false);
  }, [id, asked]);
  return loaded;
}
