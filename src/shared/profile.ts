/** The profile that every home has. */
export const DEFAULT_PROFILE = 'default';

/** A name becomes a folder's, and stands unquoted in the commands that Muster suggests. */
export const PROFILE_NAME = /^[A-Za-z0-9][\w.-]{0,39}$/;

/** A set of sessions, groups, messages and events that sees no other. */
export interface Profile {
  name: string;
  /** It is used when none is named. */
  isDefault: boolean;
  /** Those that are not archived. */
  sessions: number;
  /** Those that run, or are about to. */
  live: number;
  /** These two leave out what is snoozed or muted. */
  blocked: number;
  finished: number;
  /** Why it could not be opened. */
  error?: string;
}
