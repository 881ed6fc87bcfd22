import { clsx } from 'clsx';
import { ChevronDown, CircleAlert } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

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

type TextFieldProps = Pick<
  ComponentProps<'input'>,
  'placeholder' | 'maxLength' | 'disabled' | 'readOnly' | 'autoFocus'
> & {
  label: string;
  value: string;
  /** Stands below it. */
  hint?: ReactNode;
  /** Only `lines` is prose, and has its spelling checked. */
  kind?: 'line' | 'lines' | 'code' | 'code-lines' | 'secret';
  className?: string;
  onChange(value: string): void;
};

export function TextField({
  label,
  hint,
  kind = 'line',
  className,
  onChange,
  ...props
}: TextFieldProps): ReactNode {
  const hasLines = kind.endsWith('lines');
  const Control = hasLines ? 'textarea' : 'input';
  return (
    <Field label={label}>
      {(id) => (
        <>
          <Control
            {...props}
            id={id}
            type={kind === 'secret' ? 'password' : undefined}
            spellCheck={kind === 'lines'}
            aria-describedby={hint ? `${id}-hint` : undefined}
            className={clsx(
              'field disabled:text-muted',
              kind.startsWith('code') && 'font-mono text-sm/5 [font-variant-ligatures:none]',
              hasLines && 'block field-sizing-content resize-none',
              className ?? (kind === 'lines' ? 'max-h-56 min-h-18' : hasLines && 'max-h-32 min-h-13'),
            )}
            onChange={({ target }) => onChange(target.value)}
          />
          {hint && (
            <p id={`${id}-hint`} className="mt-1.5 text-sm text-faint">
              {hint}
            </p>
          )}
        </>
      )}
    </Field>
  );
}

export type Option<Value extends string = string> = readonly [value: Value, label: string];

/** Options that are shown as they are. */
export const optionsOf = (values: Iterable<string>): Option[] =>
  Array.from(values, (value) => [value, value]);

interface SelectProps<Value extends string> {
  value: Value;
  /** A value that is not among them is offered too, so that what is shown is what is used. */
  options: readonly Option<Value>[];
  onChange(value: NoInfer<Value>): void;
}

/** Goes in something that is positioned, and that has a label for the id. */
export function Select<Value extends string>({
  id,
  value,
  options,
  onChange,
}: SelectProps<Value> & { id: string }): ReactNode {
  const isOffered = options.some(([option]) => option === value);
  return (
    <>
      <select
        id={id}
        value={value}
        className="field appearance-none truncate pr-8"
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {[...options, ...optionsOf(isOffered ? [] : [value])].map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2.5 bottom-[9px] text-faint" />
    </>
  );
}

export function SelectField<Value extends string>({
  label,
  ...props
}: SelectProps<Value> & { label: string }): ReactNode {
  return <Field label={label}>{(id) => <Select id={id} {...props} />}</Field>;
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

const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

export function Warning({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-md bg-blocked/10 px-2.5 py-2 text-sm">{children}</p>;
}

/** Goes under the row that it is about, and is scrolled into view. */
export function RowError({ message }: { message: string | false | undefined }): ReactNode {
  return (
    message && (
      <p
        ref={reveal}
        role="alert"
        className="col-span-full w-full text-sm wrap-anywhere text-failed select-text"
      >
        {message}
      </p>
    )
  );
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
