import { MusterError } from '../../../shared/errors.ts';
import { durationMs } from '../../../shared/duration.ts';
import { oneOf } from '../../choice.ts';
import { groupArgument, sessionArgument, sessionRef } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { type Verb, verb } from '../../verb.ts';
import { messageFileFlag, messageText, textArgument } from '../messages/message-input.ts';
import { itemArgument, itemJson, localTime, quietJson, quietText } from './read.ts';

export const markRead = verb({
  name: 'read',
  aliases: ['dismiss'],
  summary: 'Take a reply, a failure or an escalation out of the inbox',
  arguments: { item: itemArgument },
  examples: ['muster inbox read api'],
  async run(input, { call }) {
    const item = await call('inbox.markRead', { item: sessionRef(input.item) });
    const said =
      item.kind === 'escalation'
        ? `Dismissed ${item.id} from "${item.title}".`
        : `Marked "${item.title}" as read.`;
    return done(said, itemJson(item));
  },
});

export const reply = verb({
  name: 'reply',
  summary: 'Answer an escalation, or reply to a session that has finished',
  details: 'An escalation with choices takes one of them, or its number.',
  arguments: { item: itemArgument, text: textArgument },
  flags: { messageFile: messageFileFlag },
  examples: ['muster inbox reply e-3f9a1c07 "Use the staging key"'],
  async run(input, { call }) {
    const { item } = await call('inbox.get', { item: sessionRef(input.item) });
    const text = await messageText(input.text, input.messageFile);
    if (item.kind === 'escalation') await call('escalation.reply', { id: item.id, text });
    else await call('inbox.reply', { item: item.id, text });
    return done(`Replied to "${item.title}".`, itemJson(item));
  },
});

export const markUnread = verb({
  name: 'unread',
  summary: "Put a session's last reply or failure back in the inbox",
  arguments: { session: sessionArgument },
  examples: ['muster inbox unread api'],
  async run({ session }, { call }) {
    const item = await call('inbox.markUnread', { session: sessionRef(session) });
    return done(`Marked "${item.title}" as unread.`, itemJson(item));
  },
});

export const snooze = verb({
  name: 'snooze',
  summary: 'Set an item aside for a time',
  details: 'Whatever its session asks or says next comes through at once.',
  arguments: { item: itemArgument },
  flags: { for: { value: 'time', help: 'how long, such as 20m or 2d (default: 1h)' } },
  examples: ['muster inbox snooze api --for 30m'],
  async run(input, { call }) {
    const time = durationMs('--for', input.for ?? '1h');
    const item = await call('inbox.snooze', { item: sessionRef(input.item), time });
    return done(
      `Snoozed "${item.title}" until ${localTime(item.snoozedUntil ?? Date.now())}.`,
      itemJson(item),
    );
  },
});

export const wake = verb({
  name: 'wake',
  aliases: ['unsnooze'],
  summary: 'End a snooze',
  arguments: { item: itemArgument },
  examples: ['muster inbox wake api'],
  async run(input, { call }) {
    const item = await call('inbox.snooze', { item: sessionRef(input.item), time: null });
    return done(`"${item.title}" is no longer snoozed.`, itemJson(item));
  },
});

export const retry = verb({
  name: 'retry',
  summary: 'Restart a session that failed, or give it a new turn after an API error',
  arguments: { item: itemArgument },
  examples: ['muster inbox retry api'],
  async run(input, { call }) {
    const { item, retry: how } = await call('inbox.retry', { item: sessionRef(input.item) });
    const message = how === 'restart' ? `Restarted "${item.title}".` : `Told "${item.title}" to carry on.`;
    return done(message, { ...itemJson(item), retry: how });
  },
});

function muting(name: 'mute' | 'unmute', summary: string): Verb {
  const muted = name === 'mute';
  const did = muted ? 'Muted' : 'Unmuted';
  return verb({
    name,
    summary,
    arguments: { session: { ...sessionArgument, optional: true } },
    flags: { group: { short: 'g', value: 'group', help: `${groupArgument.help}, in place of a session` } },
    examples: [`muster inbox ${name} api`, `muster inbox ${name} --group experiments`],
    async run({ session, group }, { call }) {
      if (group !== undefined && session === undefined) {
        const { path } = await call('inbox.muteGroup', { group, muted });
        return done(`${did} the group "${path}".`, { group: path, muted });
      }
      if (session === undefined || group !== undefined)
        throw new MusterError('INVALID_INPUT', 'Name either a session, or a group with --group.');
      const now = await call('inbox.muteSession', { session: sessionRef(session), muted });
      const rest = now.muted === 'group' ? ' Its group is still muted.' : '';
      return done(`${did} "${now.title}".${rest}`, { id: now.id, title: now.title, muted: !!now.muted });
    },
  });
}

export const mute = muting('mute', 'Keep a session or group out of the inbox, the tray and notifications');
export const unmute = muting('unmute', 'Let a muted session or group through again');

const stateArgument = {
  help: 'on or off; without it, the state is printed',
  choices: ['on', 'off'],
  optional: true,
} as const;

const isOn = (state: string): boolean => oneOf('The state', state, stateArgument.choices) === 'on';

export const doNotDisturb = verb({
  name: 'dnd',
  summary: 'Do not disturb: hold back notifications, sound and badges',
  arguments: { state: stateArgument },
  flags: { for: { value: 'time', help: 'turn it on, and off again after this long' } },
  examples: ['muster inbox dnd on', 'muster inbox dnd --for 45m'],
  async run(input, { call }) {
    const time = input.for === undefined ? undefined : durationMs('--for', input.for);
    const { state = time && 'on' } = input;
    if (time && state === 'off')
      throw new MusterError('INVALID_INPUT', '--for goes with "on", not with "off".');
    const now = state
      ? await call('inbox.doNotDisturb', { on: isOn(state), time })
      : (await call('inbox.list', {})).doNotDisturb;
    return done(quietText(now), quietJson(now));
  },
});

export const sound = verb({
  name: 'sound',
  summary: 'Play a chime when something new needs you',
  arguments: { state: stateArgument },
  examples: ['muster inbox sound on'],
  async run({ state }, { call }) {
    if (state !== undefined)
      await call('config.set', { edits: [{ key: ['notifications', 'sound'], value: isOn(state) }] });
    const on = !!(await call('workspace.get', {})).settings.notificationSound;
    return done(`The sound is ${on ? 'on' : 'off'}.`, { sound: on });
  },
});
