import { Circle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { KeyScope } from '../../../shared/keys.ts';
import { IconButton } from '../../ui/button.tsx';
import { hintOf, useKeymap } from './bindings.ts';
import type { Target } from './command.ts';
import { runCommand } from './run.ts';
import { commandById, type CommandId } from './table.ts';

function keysFor(id: CommandId, scope: KeyScope): string | undefined {
  return hintOf(commandById(id), scope) ?? hintOf(commandById(id), 'window');
}

export function commandHint(id: CommandId, scope: KeyScope = 'window'): string {
  const { label } = commandById(id);
  const keys = keysFor(id, scope);
  return keys ? `${label} (${keys})` : label;
}

/** For a component that stays on screen while keys are changed. */
export function useCommandHint(id: CommandId, scope?: KeyScope): string {
  useKeymap();
  return commandHint(id, scope);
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
  const hint = useCommandHint(id);
  return (
    <IconButton
      icon={icon}
      label={label}
      title={hint}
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
export function Shortcut({ id, scope = 'window' }: { id: CommandId; scope?: KeyScope }): ReactNode {
  useKeymap();
  const text = keysFor(id, scope);
  return (
    text && (
      <kbd aria-hidden className="ml-auto shrink-0 pl-3 font-sans text-xs font-normal text-faint">
        {text}
      </kbd>
    )
  );
}
