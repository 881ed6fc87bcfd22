import { Ellipsis, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { CommandButton } from '../commands/command-button.tsx';
import { openMenu } from '../commands/run.ts';
import { commandById, type CommandId } from '../commands/table.ts';
import { useWorkspace } from '../workspace/store.ts';
import { clearSelection, cursorTarget, useSidebar } from './store.ts';

const SHORTCUTS: CommandId[] = ['session.openTogether', 'message.send', 'session.move'];

function Actions({ count }: { count: number }): ReactNode {
  // Which actions apply follows the sessions' states.
  useWorkspace((state) => state.sessions);
  const target = cursorTarget();
  return (
    <div
      role="group"
      aria-label="Selection"
      className="flex h-9 shrink-0 items-center gap-0.5 border-t bg-accent/10 px-1.5"
    >
      <IconButton icon={X} label="Clear the selection" onClick={clearSelection} />
      <span role="status" className="flex-1 truncate pl-0.5 text-sm font-medium tabular-nums">
        {count} selected
      </span>
      {SHORTCUTS.filter((id) => commandById(id).action(target)).map((id) => (
        <CommandButton key={id} id={id} target={target} />
      ))}
      <IconButton
        icon={Ellipsis}
        label="Actions on the selection"
        onClick={(event) => openMenu(event, 'session', target)}
      />
    </div>
  );
}

export function SelectionBar(): ReactNode {
  const selected = useSidebar((state) => state.selected);
  return selected.size > 0 && <Actions count={selected.size} />;
}
