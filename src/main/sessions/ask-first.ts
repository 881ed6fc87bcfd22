import { join } from 'node:path';
import { CONDUCTOR_NOTES } from '../../shared/conductor.ts';
import type { AskFirst } from '../agents/adapter.ts';
import { settingsOfConductor } from '../config/sections/conductors.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Scope } from './launch-options.ts';

/** For a session that these others start. Otherwise a conductor could have a worker do what it must ask for itself. */
export function inheritsAskFirst(
  { config }: Scope,
  ...others: (SessionRecord | undefined)[]
): true | undefined {
  const passesOn = (other: SessionRecord | undefined): boolean | undefined =>
    other?.conductor
      ? settingsOfConductor(config.current, other.conductor.name).workersAskFirst
      : other?.asksFirst;
  return others.some(passesOn) || undefined;
}

export function askFirstOf({ conductor, asksFirst }: SessionRecord, cwd: string): AskFirst | undefined {
  if (conductor) return { conductor: { notes: CONDUCTOR_NOTES.map((file) => join(cwd, file)) } };
  return asksFirst ? {} : undefined;
}
