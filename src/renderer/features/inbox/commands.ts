import {
  AlarmClock,
  AlarmClockOff,
  Bell,
  BellOff,
  Check,
  Inbox,
  Mail,
  Moon,
  Volume2,
  VolumeX,
} from 'lucide-react';
import { isRequest } from '../../../shared/inbox.ts';
import { needsUser } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { togglePage } from '../pages/store.ts';
import { onSession } from '../sessions/commands.ts';
import { getSession, isArchived, useWorkspace } from '../workspace/store.ts';
import { markRead, pickTime, setMuted, snooze, wake } from './set-aside.ts';

const muteGroup =
  (muted: boolean): Command['action'] =>
  (target) => {
    const path = target.group ?? getSession(target.sessionId)?.group;
    const group = useWorkspace.getState().groups.find((one) => one.path === path);
    return group && !group.isMuted === muted
      ? () => attempt(call('inbox.muteGroup', { group: group.path, muted }))
      : undefined;
  };

const setQuiet =
  (on: boolean): Command['action'] =>
  () =>
    !useWorkspace.getState().doNotDisturb === on
      ? () => attempt(call('inbox.doNotDisturb', { on }))
      : undefined;

const setSound =
  (on: boolean): Command['action'] =>
  () =>
    !useWorkspace.getState().settings.notificationSound === on
      ? () => attempt(call('config.set', { edits: [{ key: ['notifications', 'sound'], value: on }] }))
      : undefined;

export const inboxCommands = [
  {
    id: 'page.inbox',
    label: 'Inbox',
    icon: Inbox,
    menu: 'View',
    keys: shortcut('I'),
    action: () => () => togglePage({ name: 'inbox' }),
  },
  {
    id: 'inbox.markRead',
    label: 'Mark as read',
    icon: Check,
    menu: 'Session',
    action: onSession(
      ({ item }) => item && markRead(item),
      ({ item }) => !!item && !isRequest(item),
    ),
  },
  {
    id: 'inbox.markUnread',
    label: 'Mark as unread',
    icon: Mail,
    menu: 'Session',
    action: onSession(
      ({ id }) => call('inbox.markUnread', { session: id }),
      ({ canMarkUnread }) => !!canMarkUnread,
    ),
  },
  {
    id: 'inbox.snooze',
    label: 'Snooze…',
    icon: AlarmClock,
    menu: 'Session',
    action: onSession(({ item }) => item && snooze(item), needsUser),
  },
  {
    id: 'inbox.wake',
    label: 'End snooze',
    icon: AlarmClockOff,
    menu: 'Session',
    action: onSession(
      ({ item }) => item && wake(item),
      ({ item }) => !!item?.snoozedUntil,
    ),
  },
  {
    id: 'inbox.mute',
    label: 'Mute session',
    short: 'Mute',
    icon: BellOff,
    menu: 'Session',
    action: onSession(
      (session) => setMuted(session, true),
      (session) => !session.muted && !isArchived(session),
    ),
  },
  {
    id: 'inbox.unmute',
    label: 'Unmute session',
    short: 'Unmute',
    icon: Bell,
    menu: 'Session',
    action: onSession(
      (session) => setMuted(session, false),
      ({ muted }) => muted === 'session',
    ),
  },
  { id: 'inbox.muteGroup', label: 'Mute group', icon: BellOff, menu: 'Session', action: muteGroup(true) },
  { id: 'inbox.unmuteGroup', label: 'Unmute group', icon: Bell, menu: 'Session', action: muteGroup(false) },
  { id: 'inbox.quiet', label: 'Turn on do not disturb', icon: Moon, menu: 'View', action: setQuiet(true) },
  {
    id: 'inbox.quietFor',
    label: 'Do not disturb for…',
    icon: Moon,
    menu: 'View',
    action: () => () =>
      pickTime('Do not disturb for…', (time) => attempt(call('inbox.doNotDisturb', { on: true, time }))),
  },
  {
    id: 'inbox.endQuiet',
    label: 'Turn off do not disturb',
    icon: Moon,
    menu: 'View',
    action: setQuiet(false),
  },
  {
    id: 'inbox.soundOn',
    label: 'Turn on the sound',
    icon: VolumeX,
    menu: 'View',
    notInMenuBar: true,
    action: setSound(true),
  },
  {
    id: 'inbox.soundOff',
    label: 'Turn off the sound',
    icon: Volume2,
    menu: 'View',
    notInMenuBar: true,
    action: setSound(false),
  },
] as const satisfies Command[];
