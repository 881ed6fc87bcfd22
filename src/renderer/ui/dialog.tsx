import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useRef } from 'react';
import { IconButton } from './button.tsx';

interface DialogProps {
  title: string;
  /** Leaves out the title bar; the title then only names the dialog. */
  bare?: boolean;
  /** It holds what the user writes: no shortcut closes it, nor a stray click once something is typed. */
  isForWriting?: boolean;
  className: string;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog. Its first control takes the focus, or the one marked `autoFocus`. */
export function Dialog({ title, bare, isForWriting, className, onClose, children }: DialogProps): ReactNode {
  const hasInput = useRef(false);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
      <Radix.Content
        aria-describedby={undefined}
        data-writing={isForWriting}
        onInput={() => (hasInput.current = true)}
        onInteractOutside={(event) => isForWriting && hasInput.current && event.preventDefault()}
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

/** What scrolls between the title and the footer. With `takesFocus`, a stray Enter presses no button. */
export function DialogBody({
  takesFocus,
  children,
}: {
  takesFocus?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      tabIndex={takesFocus ? 0 : undefined}
      className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 pb-5 outline-none"
    >
      {children}
    </div>
  );
}

export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex shrink-0 items-center justify-end gap-2 border-t px-5 py-3">{children}</div>;
}
