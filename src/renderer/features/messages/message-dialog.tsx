import { type ReactNode, useRef, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { call, isMac } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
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
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const canSend = text.trim() !== '' && !busy;

  async function send(): Promise<void> {
    setBusy(true);
    try {
      await ('session' in to
        ? call('message.send', { ...to, text })
        : call('message.broadcast', { ...to, text }));
      unsent.delete(key);
      closeOverlay();
    } catch (failure) {
      setError(messageOf(failure));
      setBusy(false);
    }
  }

  return (
    <Dialog title={`Message to ${addressee(to)}`} className="w-130" onClose={closeOverlay}>
      <div className="flex min-h-0 flex-col gap-2 overflow-y-auto px-5 pb-5">
        <textarea
          ref={field}
          aria-label="Message"
          value={text}
          className="field block field-sizing-content max-h-72 min-h-24 resize-none"
          onChange={({ target }) => {
            unsent.set(key, target.value);
            setText(target.value);
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
            event.preventDefault();
            if (canSend) void send();
          }}
        />
        {error ? (
          <p role="alert" className="text-sm wrap-anywhere text-failed select-text">
            {error}
          </p>
        ) : (
          <p className="text-sm text-faint">It waits in the queue until the prompt is free.</p>
        )}
      </div>
      <DialogFooter>
        <Button onClick={closeOverlay}>Cancel</Button>
        <Button
          variant="primary"
          title={isMac ? '⌘↩' : 'Ctrl+Enter'}
          disabled={!canSend}
          onClick={() => void send()}
        >
          Send
        </Button>
      </DialogFooter>
      <div className="absolute bottom-3.5 left-3.5">
        <PromptMenu field={field} text={text} align="start" />
      </div>
    </Dialog>
  );
}
