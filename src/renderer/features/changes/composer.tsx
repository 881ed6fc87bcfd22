import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { Button } from '../../ui/button.tsx';
import { KeyHint } from '../commands/key-cap.tsx';
import { useKeyboardTurn } from '../overlays/keyboard.ts';

interface ComposerProps {
  label: string;
  action: string;
  text: string;
  /** A new value brings the keyboard back to the text. */
  subject?: unknown;
  onChange(text: string): void;
  onSubmit(): void;
  onCancel(): void;
}

/** A few lines of text. Enter submits them, as it does at an agent's prompt, and Shift+Enter begins a line. */
export function Composer({
  label,
  action,
  text,
  subject,
  onChange,
  onSubmit,
  onCancel,
}: ComposerProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const turn = useKeyboardTurn('changes');
  useEffect(() => {
    if (turn) field.current?.focus();
  }, [turn, subject]);
  useEffect(
    () => field.current?.setSelectionRange(field.current.value.length, field.current.value.length),
    [],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') onCancel();
    else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      if (text.trim()) onSubmit();
    }
  }

  return (
    <div className="flex shrink-0 flex-col gap-2 border-t p-3">
      <span className="truncate text-sm font-medium text-muted">{label}</span>
      <textarea
        ref={field}
        aria-label={label}
        value={text}
        className="field field-sizing-content max-h-40 min-h-14 resize-none"
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center gap-2">
        <span className="flex-1 overflow-hidden">
          <KeyHint keys="Shift+Enter">New line</KeyHint>
        </span>
        <Button onClick={onCancel}>Cancel</Button>
        <Button variant="primary" disabled={!text.trim()} onClick={onSubmit}>
          {action}
        </Button>
      </div>
    </div>
  );
}
