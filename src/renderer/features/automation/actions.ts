import { type Automation, isRunning } from '../../../shared/automation.ts';
import { call } from '../../bridge.ts';
import { showSession } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';
import type { AutomationAction } from './kind.ts';
import { KINDS } from './kinds.ts';

export type KeyedAction = AutomationAction & { key?: string };

export function actionsFor(automation: Automation): KeyedAction[] {
  const { kind, id, name, state, sessionId } = automation;
  const { restarts, actions } = KINDS[kind];
  const session = getSession(sessionId);
  const all: (KeyedAction | false | undefined)[] = [
    isRunning(automation) && { key: 'p', label: 'Pause', run: () => call('automation.pause', { kind, id }) },
    (state === 'paused' || (state === 'stopped' && restarts)) && {
      key: 'p',
      label: 'Resume',
      run: () => call('automation.resume', { kind, id }),
    },
    (isRunning(automation) || state === 'paused') && {
      key: 's',
      label: 'Stop',
      confirm: restarts
        ? undefined
        : { title: `Stop ${name}?`, text: `This ends the ${kind}. To hold it for a while, pause it.` },
      run: () => call('automation.stop', { kind, id }),
    },
    session && { key: 'o', label: 'Open session', run: () => showSession(session.id) },
    ...(actions?.(automation) ?? []),
  ];
  return all.filter((action) => !!action);
}

export function perform({ label, confirm, run }: AutomationAction): void {
  const onConfirm = (): void => attempt(Promise.resolve(run()));
  if (confirm) openOverlay({ kind: 'confirm', ...confirm, action: label.replace(/…$/, ''), onConfirm });
  else onConfirm();
}
