import { Palette, Pin, PinOff } from 'lucide-react';
import type { Input } from '../../../shared/contract.ts';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { Tick } from '../../ui/tick.tsx';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { isArchived } from '../workspace/store.ts';
import { forEach, onSessions } from './several.ts';

const COLORS = {
  None: null,
  Red: '#e5484d',
  Orange: '#f76b15',
  Yellow: '#d9a900',
  Green: '#30a46c',
  Teal: '#12a594',
  Blue: '#0090ff',
  Purple: '#8e4ec6',
  Pink: '#d6409f',
};

function mark(sessions: Session[], marks: Pick<Input<'session.set'>, 'pin' | 'color'>): Promise<void> {
  return forEach(sessions, ({ id }) => call('session.set', { session: id, ...marks }));
}

function colorChoices(sessions: Session[]): Choice[] {
  return Object.entries(COLORS).map(([name, color]) => ({
    key: name,
    section: 'Colours',
    name,
    content: (
      <>
        <Tick on={sessions.every((session) => (session.color ?? null) === color)} />
        <span className="size-3 rounded-full border" style={{ background: color ?? undefined }} />
        {name}
      </>
    ),
    pick: () => attempt(mark(sessions, { color })),
  }));
}

export const markCommands = [
  {
    id: 'session.pin',
    label: 'Pin session',
    short: 'Pin',
    icon: Pin,
    menu: 'Session',
    action: onSessions(
      (sessions) => mark(sessions, { pin: 'top' }),
      (session) => !session.pin && !isArchived(session),
    ),
  },
  {
    id: 'session.unpin',
    label: 'Unpin session',
    short: 'Unpin',
    icon: PinOff,
    menu: 'Session',
    action: onSessions(
      (sessions) => mark(sessions, { pin: null }),
      ({ pin }) => !!pin,
    ),
  },
  {
    id: 'session.color',
    label: 'Set session colour…',
    short: 'Colour…',
    icon: Palette,
    menu: 'Session',
    notInMenuBar: true,
    action: onSessions((sessions) =>
      openOverlay({
        kind: 'pick',
        title: 'Mark with a colour…',
        emptyText: 'No such colour. “muster session set” takes any.',
        choices: () => colorChoices(sessions),
      }),
    ),
  },
] as const satisfies Command[];
