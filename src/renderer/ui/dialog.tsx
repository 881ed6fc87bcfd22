import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

interface DialogProps {
  title: string;
  /** Leaves out the title bar; the title then only names the dialog. */
  bare?: boolean;
  className: string;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog. Its first control takes the focus, or the one marked `autoFocus`. */
export function Dialog({ title, bare, className, onClose, children }: DialogProps): ReactNode {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
      <Radix.Content
        aria-describedby={undefined}
        onCloseAutoFocus={(event) => event.preventDefault()}
        className={clsx(
          'popup fixed inset-x-0 top-[11vh] z-40 mx-auto flex max-h-[84vh] max-w-[calc(100vw-32px)] flex-col overflow-hidden',
          !bare && '[@media(height<760px)]:top-[3vh] [@media(height<760px)]:max-h-[94vh]',
          className,
        )}
      >
        <Radix.Title className={bare ? 'sr-only' : 'shrink-0 truncate py-4 pr-12 pl-5 text-lg font-semibold'}>
          {title}
        </Radix.Title>
        {children}
        {!bare && <IconButton icon={X} label="Close" className="absolute top-4 right-4" onClick={onClose} />}
      </Radix.Content>
    </Radix.Root>
  );
}

export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex shrink-0 items-center justify-end gap-2 border-t px-5 py-3">{children}</div>;
}
