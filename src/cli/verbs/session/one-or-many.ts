import type { Call } from '../../../shared/contract.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import { sessionRef } from '../../inputs.ts';
import { changed } from '../../output/session-text.ts';
import { plainLines } from '../../output/text.ts';
import type { Report } from '../../verb.ts';

interface Change {
  session: string | undefined;
  /** The flag that stands in for a name, and the sessions that it means. */
  many: { flag: string; isGiven: boolean | undefined; matches(session: Session): boolean };
  /** In the past tense. */
  action: string;
  change(session: string): Promise<Session>;
}

function refused({ id, title }: Session, error: unknown): Report {
  return {
    json: () => ({ success: false, id, title, error: messageOf(error) }),
    text: () => plainLines(`Failed for "${title}" (${id}): ${messageOf(error)}`),
    failed: true,
  };
}

/** Changes the session that is named, or in turn each one that a flag means. One failure does not stop the rest. */
export async function changeOneOrMany(
  call: Call,
  { session, many, action, change }: Change,
): Promise<Report> {
  if ((session !== undefined) === Boolean(many.isGiven)) {
    throw new MusterError('INVALID_INPUT', `Give either a session or ${many.flag}.`);
  }
  if (session !== undefined) return changed(action, await change(sessionRef(session)));

  const reports: Report[] = [];
  for (const target of (await call('session.list', {})).filter(many.matches)) {
    reports.push(
      await change(target.id).then(
        (result) => changed(action, result),
        (error: unknown) => refused(target, error),
      ),
    );
  }
  const failures = reports.filter(({ failed }) => failed);
  const lines = (some: Report[]): string => some.map((report) => report.text()).join('\n');
  return {
    json: () => ({ success: failures.length === 0, sessions: reports.map((report) => report.json()) }),
    text: () => lines(reports) || `${action} no sessions.`,
    quiet: lines(failures),
    failed: failures.length > 0,
  };
}
