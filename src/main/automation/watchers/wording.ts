import { fenced } from '../../sharing/markdown.ts';
import type { StoredEvent } from './event-store.ts';
import { wordsOf } from './notice.ts';
import type { Wording } from './triage.ts';

// What the inbox says about the events that wait.

const MAX_BUTTONS = 4;

export function waitingWording(event: StoredEvent, reason: string, conductors: string[]): Wording {
  const { id, watcher, sender, doubt } = event;
  const hasButtons = conductors.length > 0 && conductors.length <= MAX_BUTTONS;
  const effect = doubt ? 'passes on this one event' : 'passes on all from this sender, now and later';
  const how = hasButtons ? 'Choosing a conductor' : "Replying with a conductor's name";
  return {
    title: `${doubt ? 'Doubtful' : 'New'} sender in ${watcher}`,
    text: [
      // In a code block it is neither a link nor Muster's own words.
      fenced([`From: ${sender}`, ...wordsOf(event)].join('\n')),
      `Event ${id} waits, as ${reason}.`,
      `${conductors.length > 0 ? '' : 'There is no conductor yet. '}${how} ${effect}. Dismissing drops what waits from this sender, and keeps it out of the inbox for a day.`,
    ].join('\n\n'),
    isPrivate: true,
    choices: hasButtons ? conductors.map((name) => `${doubt ? 'Send' : 'Route'} to ${name}`) : undefined,
  };
}

export function othersWording(watcher: string): Wording {
  return {
    title: `More senders in ${watcher}`,
    text: `Their events wait. They are listed under this watcher on the Automation page, and by \`muster watcher waiting ${watcher}\`. Dismissing this drops them all.`,
  };
}

/** The conductor in a button's words, or in the user's own. */
export function conductorIn(reply: string): string {
  return reply.trim().replace(/^(route|send) to /i, '');
}
