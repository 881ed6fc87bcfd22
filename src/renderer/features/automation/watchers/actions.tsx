import type { Automation } from '../../../../shared/automation.ts';
import { WATCHER_FACTS, WATCHER_LABELS } from '../../../../shared/watcher.ts';
import { call } from '../../../bridge.ts';
import { openDialog } from '../../overlays/store.ts';
import { announce } from '../../overlays/toast-store.ts';
import type { AutomationAction } from '../kind.ts';
import { RoutesDialog } from './routes-dialog.tsx';
import { copyToken } from './token.ts';
import { WaitingDialog } from './waiting-dialog.tsx';
import { WatcherForm } from './watcher-form.tsx';

async function sendTest(name: string): Promise<void> {
  const { sender, route, heldBecause } = await call('watcher.test', { name, deliver: true });
  announce(
    `A test event from ${sender} ${heldBecause ? `waits, as ${heldBecause}` : `went to ${route?.conductor}`}.`,
  );
}

async function edit(name: string): Promise<void> {
  openDialog(<WatcherForm watcher={{ name, source: await call('watcher.source', { name }) }} />);
}

export function watcherActions({ id: name, facts }: Automation): AutomationAction[] {
  const all: (AutomationAction | false)[] = [
    WATCHER_FACTS.waiting in facts && {
      label: 'Waiting events…',
      run: () => openDialog(<WaitingDialog name={name} />),
    },
    { label: 'Routes…', run: () => openDialog(<RoutesDialog />) },
    facts[WATCHER_FACTS.type] === WATCHER_LABELS.webhook && {
      label: 'Copy token',
      run: () => copyToken(name),
    },
    { label: 'Send a test', run: () => sendTest(name) },
    { label: 'Edit…', run: () => edit(name) },
    {
      label: 'Remove…',
      confirm: {
        title: `Remove ${name}?`,
        text: 'Its secret and its events go with it, those that wait too. The routes stay.',
      },
      run: () => call('watcher.remove', { name, force: true }),
    },
  ];
  return all.filter((action) => !!action);
}
