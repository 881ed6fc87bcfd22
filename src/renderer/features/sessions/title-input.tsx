import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { InlineInput } from '../../ui/inline-input.tsx';
import { setEdit } from '../overlays/keyboard.ts';
import { attempt } from '../overlays/toast-store.ts';

export function TitleInput({ session }: { session: Session }): ReactNode {
  function rename(title: string | undefined): void {
    setEdit(null);
    if (title) attempt(call('session.rename', { session: session.id, title }));
  }
  return <InlineInput label="Session title" initial={session.title} onDone={rename} />;
}
