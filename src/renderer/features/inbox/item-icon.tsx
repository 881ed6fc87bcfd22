import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import { type InboxItem, isRequest, type ItemKind } from '../../../shared/inbox.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { useWorkspace } from '../workspace/store.ts';

export const KIND_LABELS: Record<ItemKind, string> = {
  permission: 'Permission',
  question: 'Question',
  dialog: 'Dialog',
  escalation: 'Escalation',
  failure: 'Failed',
  finished: 'Finished',
};

export function ItemIcon({ item }: { item: InboxItem }): ReactNode {
  const completion = useWorkspace(({ byId }) => byId.get(item.sessionId ?? '')?.completion);
  if (item.kind === 'escalation') return <Flag className="fill-current text-blocked" />;
  const state = isRequest(item) ? 'blocked' : item.kind === 'failure' ? 'failed' : 'finished';
  return <StateIcon state={state} completion={completion} decorative={!completion || state !== 'finished'} />;
}
