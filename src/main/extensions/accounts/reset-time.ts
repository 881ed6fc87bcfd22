import { GB, strict } from 'chrono-node/en';

const MINUTE_MS = 60_000;
const UNITS: Record<string, string> = { h: 'hours', m: 'minutes', s: 'seconds' };

/** As in "resets 3pm (Europe/Paris)", "try again at Jan 5th, 2027 3:45 PM" or "will reset after 2h3m". */
const PHRASE = /(?:resets?|try again|retry)\s+(?:(in|after)\s+|(?:at|on)\s+)?(.{1,60})/i;

function offsetMinutes(timeZone: string, at: number): number | undefined {
  if (timeZone !== 'UTC' && !Intl.supportedValuesOf('timeZone').includes(timeZone)) return undefined;
  const name = new Date(at).toLocaleString('en', { timeZone, timeZoneName: 'longOffset' });
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(name) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

/** When a usage limit ends, from the message that an agent gave at the time `at`. */
export function resetTime(message: string, at: number): number | undefined {
  const [, isRelative, phrase = ''] = PHRASE.exec(message) ?? [];
  if (isRelative) {
    const spelled = phrase.replace(
      /(\d+)(?:\.\d+)?([hms])(?![a-z])/g,
      (_, n, unit) => `${n} ${UNITS[unit]} `,
    );
    return GB.parseDate(`in ${spelled}`, new Date(at))?.getTime();
  }
  const zone = /\(([\w/+-]+)\)/.exec(phrase)?.[1];
  // A time within this very minute is not tomorrow's.
  const instant = new Date(at - (at % MINUTE_MS));
  const parse = (offsetAt: number): number | undefined =>
    strict
      .parseDate(phrase, { instant, timezone: zone && offsetMinutes(zone, offsetAt) }, { forwardDate: true })
      ?.getTime();
  // Again with the offset of that day, as the clocks may change before it.
  const rough = parse(at);
  return rough && parse(rough);
}
