import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'bg-ink text-terminal hover:opacity-90',
  secondary: 'border border-line-strong hover:bg-hover',
  danger: 'bg-failed text-terminal hover:opacity-90',
};

type ButtonProps = ComponentProps<'button'> & { variant?: keyof typeof VARIANTS };

export function Button({ variant = 'secondary', className, ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx(
        'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 rounded-md px-3 text-sm font-medium disabled:opacity-50 aria-busy:opacity-60',
        VARIANTS[variant],
        className,
      )}
      {...props}
    />
  );
}

type IconButtonProps = ComponentProps<'button'> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className, ...props }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(
        'grid size-6 shrink-0 place-items-center rounded-sm text-faint hover:bg-selected hover:text-ink focus-visible:-outline-offset-1',
        className,
      )}
      {...props}
    >
      <Icon />
    </button>
  );
}
