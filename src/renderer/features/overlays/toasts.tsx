import { CircleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { dismissToast, useToasts } from './toast-store.ts';

export function Toasts(): ReactNode {
  const messages = useToasts();
  return (
    <div className="fixed right-3 bottom-11 z-30 flex w-96 max-w-[90vw] flex-col gap-2">
      {messages.map((message) => (
        <div key={message} role="alert" data-toast className="popup flex gap-2.5 py-2 pr-2 pl-3">
          <CircleAlert className="mt-[5px] text-failed" />
          <p className="max-h-40 min-w-0 flex-1 overflow-y-auto py-0.5 wrap-anywhere select-text">
            {message}
          </p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(message)} />
        </div>
      ))}
    </div>
  );
}
