import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef } from 'react';

interface InlineInputProps {
  label: string;
  initial: string;
  /** Gets the trimmed text, or nothing if the edit was cancelled or changed nothing. */
  onDone(text: string | undefined): void;
}

/** Edits a name in place. Enter or a click elsewhere accepts, and Esc cancels. */
export function InlineInput({ label, initial, onDone }: InlineInputProps): ReactNode {
  const done = useRef(false);

  function finish(value: string): void {
    if (done.current) return;
    done.current = true;
    onDone(value.trim() === initial ? undefined : value.trim());
  }

  // What is being renamed may be removed meanwhile.
  const cancel = useEffectEvent(() => finish(initial));
  useEffect(() => () => cancel(), []);

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    event.stopPropagation();
    if (event.nativeEvent.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    // The key must not reach the terminal that gets the focus next.
    event.preventDefault();
    finish(event.key === 'Enter' ? event.currentTarget.value : initial);
  }

  return (
    <input
      autoFocus
      aria-label={label}
      placeholder={label}
      defaultValue={initial}
      maxLength={200}
      spellCheck={false}
      className="-ml-1 h-5 w-full min-w-0 flex-1 rounded-sm bg-terminal px-1 text-ink outline-[1.5px] outline-offset-0 outline-accent"
      onFocus={(event) => event.currentTarget.select()}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onClick={(event) => event.stopPropagation()}
      onDoubleClick={(event) => event.stopPropagation()}
    />
  );
}
