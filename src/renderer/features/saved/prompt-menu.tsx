import type { ReactNode, RefObject } from 'react';
import { savedIn } from '../../../shared/saved.ts';
import { useConfig } from '../settings/config-store.ts';
import { SavedMenu } from './saved-menu.tsx';

const NAME_WORDS = 5;

interface PromptMenuProps {
  field: RefObject<HTMLTextAreaElement | null>;
  /** What the field holds. */
  text: string;
  align?: 'start' | 'end';
}

const nameFor = (text: string): string =>
  text.trim().split(/\s+/, NAME_WORDS).join(' ').slice(0, 60).toWellFormed();

/** Inserts a saved prompt at a field's caret, or saves the field's text as one. */
export function PromptMenu({ field, text, align }: PromptMenuProps): ReactNode {
  function insert(prompt: string): void {
    field.current?.focus();
    // The one way to change a field that its Undo knows of.
    document.execCommand('insertText', false, prompt);
  }
  return (
    <SavedMenu
      label="Saved prompts"
      table="prompts"
      align={align}
      saved={savedIn(useConfig(), 'prompts')}
      describe={(prompt) => prompt}
      saveLabel="Save this text as a prompt"
      current={text.trim() ? () => ({ name: nameFor(text), value: text.trim() }) : undefined}
      onPick={insert}
    />
  );
}
