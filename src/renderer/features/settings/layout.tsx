import { clsx } from 'clsx';
import { Plus, RotateCcw } from 'lucide-react';
import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { RowError } from '../../ui/form.tsx';

interface SettingGroupProps {
  title?: string;
  help?: ReactNode;
  /** Stands at the end of the title's line. */
  action?: ReactNode;
  children: ReactNode;
}

/** A card of rows. A section is one or more of these. */
export function SettingGroup({ title, help, action, children }: SettingGroupProps): ReactNode {
  return (
    <div role="group" aria-label={title} className="mb-7">
      {(title || help || action) && (
        <div className="mb-2 flex items-end gap-4">
          <div className="min-w-0 flex-1">
            {title && <h3 className="truncate font-semibold">{title}</h3>}
            {help && <p className="text-sm/4.5 wrap-anywhere text-muted">{help}</p>}
          </div>
          {action}
        </div>
      )}
      <div className="divide-y rounded-lg border bg-chrome/50">{children}</div>
    </div>
  );
}

export interface RowProps {
  label: string;
  help?: ReactNode;
  /** Puts the control under the label, at full width. */
  stacked?: boolean;
}

interface SettingRowProps extends RowProps {
  error?: string;
  /** Offers to go back to the default. */
  onReset?(): void;
  /** The control, which takes the id for its label's sake. */
  children(id: string): ReactNode;
}

export function SettingRow({ label, help, stacked, error, onReset, children }: SettingRowProps): ReactNode {
  const id = useId();
  // Esc takes a refused edit back, and its error with it.
  const [isTakenBack, setTakenBack] = useState(false);
  if (isTakenBack && !error) setTakenBack(false);
  function reset(): void {
    document.getElementById(id)?.focus();
    onReset?.();
  }
  return (
    <div
      className="flex min-h-13 flex-wrap items-center gap-x-4 gap-y-2 px-3.5 py-2.5"
      onKeyDown={({ key }) => key === 'Escape' && setTakenBack(true)}
    >
      <div className="min-w-32 flex-1">
        <div className="flex min-h-5 items-center gap-1">
          <label htmlFor={id} className="font-medium wrap-anywhere">
            {label}
          </label>
          {onReset && (
            <IconButton
              icon={RotateCcw}
              label={`Reset ${label}`}
              className="-my-1 *:size-3"
              onClick={reset}
            />
          )}
        </div>
        {help && <p className="text-sm/4.5 wrap-anywhere text-muted">{help}</p>}
      </div>
      <div className={clsx('relative flex max-w-full items-center gap-1.5', stacked && 'w-full')}>
        {children(id)}
      </div>
      <RowError message={!isTakenBack && error} />
    </div>
  );
}

interface AddRowProps {
  action: string;
  isBusy?: boolean;
  error?: string;
  onAdd(): void;
  /** Its fields. */
  children: ReactNode;
}

/** The last row of a group, which adds to it. */
export function AddRow({ action, isBusy, error, onAdd, children }: AddRowProps): ReactNode {
  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!isBusy) onAdd();
  }

  return (
    <form className="flex flex-wrap gap-x-1.5 gap-y-2 px-3.5 py-2.5" onSubmit={submit}>
      {children}
      <Button type="submit" aria-busy={isBusy} className="h-8">
        <Plus className="text-faint" />
        {action}
      </Button>
      <RowError message={error} />
    </form>
  );
}

type AddInputProps = Omit<ComponentProps<'input'>, 'onChange'> & {
  label: string;
  onChange(value: string): void;
};

export function AddInput({ label, className = 'flex-1', onChange, ...props }: AddInputProps): ReactNode {
  return (
    <input
      {...props}
      aria-label={label}
      spellCheck={false}
      className={clsx('field min-w-0', className)}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
