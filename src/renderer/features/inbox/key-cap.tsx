import type { ReactNode } from 'react';

export function KeyCap({ name }: { name: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="inline-grid h-4 min-w-4 shrink-0 place-items-center rounded-sm border border-current/30 px-0.5 font-sans text-[10px]/none font-medium capitalize"
    >
      {name}
    </kbd>
  );
}
