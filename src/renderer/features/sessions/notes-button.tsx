import { StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';
import { IconButton } from '../../ui/button.tsx';
import { runCommand } from '../commands/run.ts';

const MAX_TOOLTIP_LENGTH = 1000;

export function NotesButton({ session: { id, notes } }: { session: Session }): ReactNode {
  if (!notes) return null;
  return (
    <IconButton
      icon={StickyNote}
      label="Notes"
      title={notes.slice(0, MAX_TOOLTIP_LENGTH)}
      onDoubleClick={(event) => event.stopPropagation()}
      onClick={() => runCommand('session.edit', { sessionId: id })}
    />
  );
}
