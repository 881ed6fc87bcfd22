import type { Family } from '../../verb.ts';
import {
  doNotDisturb,
  markRead,
  markUnread,
  mute,
  reply,
  retry,
  snooze,
  sound,
  unmute,
  wake,
} from './change.ts';
import { listInbox, showItem } from './read.ts';

export const inbox: Family = {
  name: 'inbox',
  summary: 'See what needs you, and snooze or mute it',
  byDefault: listInbox.name,
  verbs: [
    listInbox,
    showItem,
    reply,
    markRead,
    markUnread,
    snooze,
    wake,
    retry,
    mute,
    unmute,
    doNotDisturb,
    sound,
  ],
};
