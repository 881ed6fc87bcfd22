import { clsx } from 'clsx';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';

type DraftInputProps = Pick<
  ComponentProps<'input'>,
  'id' | 'placeholder' | 'className' | 'inputMode' | 'list' | 'aria-label'
> & {
  value: string;
  multiline?: boolean;
  /** Resolves to whether it was taken. If not, the text stays for the user to mend. */
  onCommit(text: string): Promise<boolean>;
};

/** A field that is saved by Enter or by leaving it, also by closing its page. Esc takes an edit back. */
export function DraftInput({ value, multiline, className, onCommit, ...props }: DraftInputProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const unsent = useRef<() => void>(undefined);
  useEffect(() => () => unsent.current?.(), []);

  function type(text: string): void {
    setDraft(text);
    unsent.current = async () => {
      unsent.current = undefined;
      if (await onCommit(text)) setDraft((now) => (now === text ? undefined : now));
    };
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || draft === undefined) return;
    if (event.key === 'Enter' && (!multiline || event.ctrlKey || event.metaKey)) {
      type(draft);
      unsent.current?.();
    } else if (event.key === 'Escape') {
      event.preventDefault();
      unsent.current = undefined;
      setDraft(undefined);
    }
  }

  const Tag = multiline ? 'textarea' : 'input';
  return (
    <Tag
      {...props}
      value={draft ?? value}
      spellCheck={false}
      className={clsx(
        'field placeholder:font-sans placeholder:text-base',
        multiline && 'field-sizing-content max-h-80 min-h-14 resize-none',
        className,
      )}
      onChange={(event) => type(event.target.value)}
      onBlur={() => unsent.current?.()}
      onKeyDown={onKeyDown}
    />
  );
}
