import { type ReactNode, useCallback, useEffect } from 'react';
import { call } from '../../bridge.ts';
import { Dialog, DialogBody } from '../../ui/dialog.tsx';
import { FormError } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { useSession } from '../workspace/store.ts';
import { StateIcon } from './state-icon.tsx';
import { STATE_LABELS } from './states.ts';

/** The signals behind a session's state, newest first. It is read again as the session changes. */
export function ExplainDialog({ sessionId }: OverlayProps<'explain'>): ReactNode {
  const session = useSession(sessionId);
  const { value, error, reload } = useLoaded(
    useCallback(() => call('session.explain', { session: sessionId }), [sessionId]),
  );
  useEffect(() => reload(), [session, reload]);
  return (
    <Dialog
      title={`State of “${session?.title ?? 'a removed session'}”`}
      className="w-170"
      onClose={closeOverlay}
    >
      <DialogBody takesFocus>
        <p className="wrap-anywhere text-muted select-text">{value?.decidedBy}</p>
        {!!value?.steps.length && (
          <table
            aria-label="Signals"
            className="text-sm select-text [&_td]:py-1 [&_td]:align-top [&_td+td]:pl-4 [&_th+th]:pl-4"
          >
            <thead className="text-left text-faint">
              <tr className="border-b *:pb-1 *:font-medium">
                <th>Time</th>
                <th>Source</th>
                <th className="w-full">Signal</th>
                <th>Led to</th>
              </tr>
            </thead>
            <tbody>
              {value.steps.toReversed().map(({ at, source, signal, state }, index) => (
                <tr key={index}>
                  <td className="whitespace-nowrap text-faint tabular-nums">
                    {new Date(at).toLocaleTimeString()}
                  </td>
                  <td className="whitespace-nowrap text-muted">{source}</td>
                  <td className="wrap-anywhere">{signal}</td>
                  <td>
                    <span className="flex items-center gap-1.5">
                      <StateIcon state={state} decorative />
                      {STATE_LABELS[state]}
                    </span>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </DialogBody>
      <FormError message={error} />
    </Dialog>
  );
}
