import { type ReactNode, useRef, useState } from 'react';
import { call } from '../../bridge.ts';
import { KeyHint } from '../commands/key-cap.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { OverlayProps } from '../overlays/store.ts';
import { PromptMenu } from '../saved/prompt-menu.tsx';
import { groupTrail } from '../sidebar/rows.ts';
import { getSession } from '../workspace/store.ts';

/** By addressee, so that a stray Esc loses nothing. */
const unsent = new Map<string, string>();

function addressee(to: OverlayProps<'message'>['to']): string {
  if ('sessions' in to) return 'every selected agent';
  return 'group' in to
    ? `every agent in ${groupTrail(to.group)}`
    : (getSession(to.session)?.title ?? 'a removed session');
}

export function MessageDialog({ to }: OverlayProps<'message'>): ReactNode {
  const key = JSON.stringify(to);
  const [text, setText] = useState(unsent.get(key) ?? '');
  const field = useRef<HTMLTextAreaElement>(null);

  async function send(): Promise<void> {
    await ('session' in to
      ? call('message.send', { ...to, text })
      : call('message.broadcast', { ...to, text }));
    unsent.delete(key);
  }

  return (
    <FormDialog
      title={`Message to ${addressee(to)}`}
      action="Send"
      canSubmit={text.trim() !== ''}
      className="w-130"
      aside={
        <div className="-ml-1.5">
          <PromptMenu field={field} text={text} align="start" />
        </div>
      }
      onSubmit={send}
    >
      <div>
        <textarea
          ref={field}
          aria-label="Message"
          value={text}
          className="field mb-2 block field-sizing-content max-h-72 min-h-24 resize-none"
          onChange={({ target }) => {
            unsent.set(key, target.value);
            setText(target.value);
          }}
        />
        <p className="flex justify-between gap-3 text-sm text-faint">
          It waits in the queue until the prompt is free.
          <KeyHint keys="Mod+Enter">Send</KeyHint>
        </p>
      </div>
    </FormDialog>
  );
}
