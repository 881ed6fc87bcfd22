import { TriangleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';

interface BannerProps {
  source: string;
  message: string;
  /** The way to put it right. */
  children: ReactNode;
}

/** Keyed by its message, it shows again when a problem that was solved comes back. */
export function Banner({ source, message, children }: BannerProps): ReactNode {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <div
      role="alert"
      data-problem={source}
      className="flex shrink-0 items-center gap-2.5 border-b bg-blocked/10 py-1.5 pr-2 pl-3"
    >
      <TriangleAlert className="text-blocked" />
      <p className="max-h-24 min-w-0 flex-1 overflow-y-auto text-sm whitespace-pre-line wrap-anywhere select-text">
        {message}
      </p>
      {children}
      <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(true)} />
    </div>
  );
}
