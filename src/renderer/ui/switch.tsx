import type { ComponentProps, ReactNode } from 'react';

type SwitchProps = Omit<ComponentProps<'button'>, 'onChange'> & {
  checked: boolean;
  onChange(checked: boolean): void;
};

/** For a choice that takes effect at once. It needs a label, by `id` or `aria-label`. */
export function Switch({ checked, onChange, ...props }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      className="flex h-4.5 w-8 shrink-0 items-center rounded-full bg-faint/75 px-0.5 disabled:opacity-50 aria-checked:justify-end aria-checked:bg-accent"
      onClick={() => onChange(!checked)}
      {...props}
    >
      <span className="size-3.5 rounded-full bg-terminal" />
    </button>
  );
}
