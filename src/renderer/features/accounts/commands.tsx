import { AlarmClock, AlarmClockOff, Plus, UserRound } from 'lucide-react';
import { type Account, DEFAULT_ACCOUNT } from '../../../shared/account.ts';
import type { Session } from '../../../shared/session.ts';
import { isMidTurn } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { Tick } from '../../ui/tick.tsx';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { announce, attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { onSession } from '../sessions/commands.ts';
import { getSession, shortPath } from '../workspace/store.ts';

function switchTo({ id, title }: Session, account: string): void {
  const onConfirm = (): void =>
    attempt(
      call('session.switchAccount', { session: id, account }).then(() =>
        announce(`“${title}” is now under the account ${account}.`),
      ),
    );
  if (!isMidTurn(getSession(id))) return onConfirm();
  openOverlay({
    kind: 'confirm',
    title: 'End this turn and switch?',
    text: `“${title}” is in the middle of a turn. It will be stopped, and its conversation resumed under ${account}.`,
    action: 'Switch account',
    onConfirm,
  });
}

function choiceOf(session: Session, { name, folder }: Account): Choice {
  const content = (
    <>
      <Tick on={name === (session.account ?? DEFAULT_ACCOUNT)} />
      <span className="max-w-1/2 shrink-0 truncate">{name}</span>
      <span className="truncate text-sm text-muted">{shortPath(folder)}</span>
    </>
  );
  return { key: name, section: 'Accounts', name, content, pick: () => switchTo(session, name) };
}

const ADD_ACCOUNT: Choice = {
  key: ' add',
  section: 'Accounts',
  name: 'Add an account…',
  content: (
    <>
      <Plus className="text-faint" /> Add an account…
    </>
  ),
  pick: () => openPage({ name: 'settings', section: 'accounts' }),
};

async function pickAccount(session: Session): Promise<void> {
  const accounts = (await call('account.list', {})).filter(({ tool }) => tool === session.tool);
  openOverlay({
    kind: 'pick',
    title: 'Switch account…',
    emptyText: 'No account has that name. Add one in Settings.',
    choices: () => [...accounts.map((account) => choiceOf(session, account)), ADD_ACCOUNT],
  });
}

const setCarriesOn = (carriesOn: boolean): Command['action'] =>
  onSession(
    ({ id }) => call('session.set', { session: id, carriesOn }),
    (session) => !!session.resetsAt && !!session.terminalId && !!session.carriesOn !== carriesOn,
  );

export const accountCommands = [
  {
    id: 'session.switchAccount',
    label: 'Switch account…',
    icon: UserRound,
    menu: 'Session',
    action: onSession(pickAccount, ({ hasAccounts }) => !!hasAccounts),
  },
  {
    id: 'session.carryOn',
    label: 'Carry on when the limit resets',
    icon: AlarmClock,
    menu: 'Session',
    action: setCarriesOn(true),
  },
  {
    id: 'session.stayStopped',
    label: 'Do not carry on when the limit resets',
    icon: AlarmClockOff,
    menu: 'Session',
    notInMenuBar: true,
    action: setCarriesOn(false),
  },
] as const satisfies Command[];
