import { Circle } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import type { Target } from './command.ts';
import { runCommand, shortcutLabel } from './run.ts';
import { commandById, type CommandId } from './table.ts';

export function commandHint(id: CommandId): string {
  const command = commandById(id);
  const keys = shortcutLabel(command);
  return keys ? `${command.label} (${keys})` : command.label;
}

interface CommandButtonProps {
  id: CommandId;
  target?: Target;
  className?: string;
  tabIndex?: number;
}

/** An icon that runs a command. A click on it leaves the keyboard where it was. */
export function CommandButton({ id, target, ...props }: CommandButtonProps): ReactNode {
  const { icon = Circle, label } = commandById(id);
  return (
    <IconButton
      icon={icon}
      label={label}
      title={commandHint(id)}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.stopPropagation();
        runCommand(id, target);
      }}
      {...props}
    />
  );
}

/** A command's keys, as a hint beside its name. */
export function Shortcut({ id }: { id: CommandId }): ReactNode {
  return <Keys text={shortcutLabel(commandById(id))} />;
}

export function Keys({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <kbd aria-hidden className="ml-auto shrink-0 pl-3 font-sans text-xs font-normal text-faint">
        {text}
      </kbd>
    )
  );
}
