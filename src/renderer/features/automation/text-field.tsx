import { clsx } from 'clsx';
import type { ChangeEvent, ReactNode } from 'react';
import { Field } from '../../ui/form.tsx';

interface TextFieldProps {
  label: string;
  value: string;
  placeholder?: string;
  /** Stands below it. */
  hint?: ReactNode;
  kind?: 'line' | 'lines' | 'code' | 'secret';
  onChange(value: string): void;
}

export function TextField({
  label,
  value,
  placeholder,
  hint,
  kind = 'line',
  onChange,
}: TextFieldProps): ReactNode {
  const propsFor = (id: string) => ({
    id,
    value,
    placeholder,
    'aria-describedby': hint ? `${id}-hint` : undefined,
    onChange: ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value),
  });
  return (
    <Field label={label}>
      {(id) => (
        <>
          {kind === 'lines' ? (
            <textarea
              className="field block field-sizing-content max-h-56 min-h-18 resize-none"
              {...propsFor(id)}
            />
          ) : (
            <input
              type={kind === 'secret' ? 'password' : 'text'}
              className={clsx('field', kind === 'code' && 'font-mono')}
              {...propsFor(id)}
            />
          )}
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
