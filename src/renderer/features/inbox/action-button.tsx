import { clsx } from 'clsx';
import type { MouseEvent, ReactNode } from 'react';
import { withHiddenShown } from '../../../shared/inbox.ts';
import { Button } from '../../ui/button.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import type { Action } from './actions.ts';

interface ActionButtonProps {
  action: Action;
  /** It can still be pressed, which starts the wait again. */
  isWaiting: boolean;
  onClick(event: MouseEvent): void;
}

export function ActionButton({ action, isWaiting, onClick }: ActionButtonProps): ReactNode {
  const { key, label, description, look } = action;
  const props = { 'aria-disabled': isWaiting, 'aria-keyshortcuts': key, onClick };
  if (look === 'primary' || look === 'secondary') {
    return (
      <Button variant={look} className="pr-1.5 aria-disabled:opacity-50" {...props}>
        {label} <KeyCap name={key} />
      </Button>
    );
  }
  return (
    <button
      type="button"
      className={clsx(
        'flex gap-2.5 rounded-md text-left wrap-anywhere hover:bg-hover aria-disabled:opacity-50',
        look === 'option' ? 'border px-3 py-2' : '-mx-2 self-start px-2 py-1 text-sm/5 text-muted',
      )}
      {...props}
    >
      <span className="flex pt-px text-muted">
        <KeyCap name={key} />
      </span>
      <span className="min-w-0">
        {withHiddenShown(label)}
        {description && <span className="block text-sm text-muted">{withHiddenShown(description)}</span>}
      </span>
    </button>
  );
}
