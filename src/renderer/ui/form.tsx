import { clsx } from 'clsx';
import { ChevronDown, CircleAlert } from 'lucide-react';
import { type ReactNode, useId } from 'react';

export const LABEL = 'mb-1.5 block text-sm font-medium text-muted';

export function Field({ label, children }: { label: string; children(id: string): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="relative min-w-0">
      <label htmlFor={id} className={LABEL}>
        {label}
      </label>
      {children(id)}
    </div>
  );
}

interface SelectProps {
  id: string;
  value: string;
  options: [value: string, label: string][];
  onChange(value: string): void;
}

/** Goes in a `Field`. */
export function Select({ id, value, options, onChange }: SelectProps): ReactNode {
  return (
    <>
      <select
        id={id}
        value={value}
        className="field appearance-none truncate pr-8"
        onChange={(event) => onChange(event.target.value)}
      >
        {options.map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2.5 bottom-[9px] text-faint" />
    </>
  );
}

interface CheckboxProps {
  checked: boolean;
  className?: string;
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Checkbox({ checked, className, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className={clsx('flex w-fit items-center gap-2 text-sm wrap-anywhere text-muted', className)}>
      <input
        type="checkbox"
        checked={checked}
        className="accent-accent"
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-md bg-blocked/10 px-2.5 py-2 text-sm">{children}</p>;
}

/** Goes above a dialog's footer. */
export function FormError({ message }: { message: string | undefined }): ReactNode {
  if (!message) return null;
  return (
    <p
      role="alert"
      className="flex max-h-40 shrink-0 gap-2 overflow-y-auto border-t bg-failed/8 px-5 py-2.5 text-sm whitespace-pre-wrap wrap-anywhere select-text"
    >
      <CircleAlert className="mt-px text-failed" />
      {message}
    </p>
  );
}
