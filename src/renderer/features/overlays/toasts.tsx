import { CircleAlert, CircleCheck, Info, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { Shortcut } from '../commands/command-button.tsx';
import type { CommandId } from '../commands/table.ts';
import { useKeyboard } from './keyboard.ts';
import { dismissToast, useToasts } from './toast-store.ts';

const ICONS = {
  done: <CircleCheck className="mt-[5px] text-working" />,
  hint: <Info className="mt-[5px] text-faint" />,
  error: <CircleAlert className="mt-[5px] text-failed" />,
};

export function Toasts(): ReactNode {
  const toasts = useToasts();
  const scope = useKeyboard(({ area }) => (area === 'sidebar' ? 'sidebar' : 'window'));
  return (
    <div className="fixed right-3 bottom-11 z-30 flex w-96 max-w-[90vw] flex-col gap-2">
      {toasts.map(({ message, kind, action }) => (
        <div
          key={message}
          role={kind === 'error' ? 'alert' : 'status'}
          data-toast
          className="popup flex gap-2.5 py-2 pr-2 pl-3"
        >
          {ICONS[kind]}
          <p className="max-h-40 min-w-0 flex-1 overflow-y-auto py-0.5 whitespace-pre-wrap wrap-anywhere select-text">
            {message}
          </p>
          {action && (
            <Button
              onClick={() => {
                dismissToast(message);
                action.run();
              }}
            >
              {action.label}
              {action.command && <Shortcut id={action.command as CommandId} scope={scope} />}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(message)} />
        </div>
      ))}
    </div>
  );
}
