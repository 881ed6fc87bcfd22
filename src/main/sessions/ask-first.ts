import { join } from 'node:path';
import { CONDUCTOR_NOTES } from '../../shared/conductor.ts';
import { MusterError } from '../../shared/errors.ts';
import type { AskFirst } from '../agents/adapter.ts';
import { findTool } from '../agents/tools.ts';
import type { Config } from '../config/schema.ts';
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

export const isAskingFirst = (session: Partial<SessionRecord> | undefined): boolean =>
  !!(session?.conductor ?? session?.asksFirst);

/** The shell cannot, nor can a custom tool without `ask_first_args`. */
export const canAskFirst = (config: Config, tool = ''): boolean => !!findTool(config, tool)?.canAskFirst;

export function requireCanAskFirst(config: Config, tool: string): void {
  if (canAskFirst(config, tool)) return;
  throw new MusterError(
    'NOT_ALLOWED',
    `Muster cannot make "${tool}" ask before it acts, as a conductor and its workers must. Choose another agent. ` +
      `Or the user can set ask_first_args under [tools.${tool}]: the arguments that make it ask, or [] if it always does.`,
  );
}

/**
 * Refuses a conductor's words, or its worker's, to a session that Muster did not start in ask-first mode.
 * A flag, a settings file or one key press turns off such a session's prompts, so nothing shows that it would ask.
 */
export function requireMayPrompt(
  { config }: Pick<Scope, 'config'>,
  sender: SessionRecord | undefined,
  target: Partial<SessionRecord> | undefined,
): void {
  if (!target || !isAskingFirst(sender)) return;
  if (isAskingFirst(target) && canAskFirst(config.current, target.tool)) return;
  const settings = sender?.conductor && settingsOfConductor(config.current, sender.conductor.name);
  if (settings && (settings.promptsAnySession || !settings.workersAskFirst)) return;
  throw new MusterError(
    'NOT_ALLOWED',
    `"${target.title}" may act without asking, so it takes no prompt from a conductor or its workers. ` +
      'Start a worker, or ask the user with "muster escalate". They can set prompts_any_session under [conductor].',
  );
}

export function askFirstOf({ conductor, asksFirst }: SessionRecord, cwd: string): AskFirst | undefined {
  if (conductor) return { conductor: { notes: CONDUCTOR_NOTES.map((file) => join(cwd, file)) } };
  return asksFirst ? {} : undefined;
}
