import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { keyText } from './key-text.ts';

/** One key or chord, as it is shown anywhere outside a menu. A letter keeps its case, since `J` is Shift+j. */
export function KeyCap({ name, isRead }: { name: string; isRead?: boolean }): ReactNode {
  return (
    <kbd
      aria-hidden={!isRead}
      className={clsx(
        'inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded-sm border border-current/25 px-1 text-xs/none font-medium whitespace-nowrap',
        // In the other font, l looks like I.
        /^[!-~]$/.test(name) ? 'font-mono' : 'font-sans',
      )}
    >
      {keyText(name)}
    </kbd>
  );
}

/** Keys, with spaces between them, and what they do. */
export function KeyHint({ keys, children }: { keys: string; children: ReactNode }): ReactNode {
  return (
    <span className="flex shrink-0 items-center gap-1 text-xs whitespace-nowrap text-faint">
      {keys.split(' ').map((name) => (
        <KeyCap key={name} name={name} isRead />
      ))}
      <span className="ml-0.5">{children}</span>
    </span>
  );
}
