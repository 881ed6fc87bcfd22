import which from 'which';
import { z } from 'zod';
import { checksResult, type PullRequest } from '../../../shared/changes.ts';
import { runGh } from '../../git/gh.ts';
import type { Git } from '../../git/git.ts';
import { commitOf } from '../../git/repository.ts';
import type { Services } from '../../sessions/services.ts';
import type { SessionMarks } from '../../sessions/session-marks.ts';

const POLL_MS = 30_000;
/** Checks appear some time after a push, and one that never ends must not be asked about for ever. */
const POLLS = { least: 2, most: 240 };

/** A check run has a `name` and a `conclusion`; a commit status has a `context` and a `state`. */
const word = z.string().nullish();
const answerSchema = z.object({
  number: z.int(),
  url: z.url(),
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['open', 'closed', 'merged'])),
  statusCheckRollup: z
    .array(z.object({ name: word, context: word, conclusion: word, state: word }))
    .nullish(),
});

function parseAnswer(json: string): PullRequest {
  const { statusCheckRollup, ...request } = answerSchema.parse(JSON.parse(json));
  const checks = (statusCheckRollup ?? []).map(({ name, context, conclusion, state }) => {
    const outcome = conclusion || state || 'PENDING';
    const isPending = ['PENDING', 'EXPECTED', 'STALE'].includes(outcome);
    const result = ['SUCCESS', 'NEUTRAL', 'SKIPPED'].includes(outcome)
      ? 'passed'
      : isPending
        ? 'pending'
        : 'failed';
    return { name: name || context || 'check', result } as const;
  });
  return { ...request, checks };
}

/** Each session's pull request, through the user's own `gh`. */
export class PullRequests {
  readonly #services: Services;
  readonly #marks: SessionMarks;
  readonly #polls = new Map<string, NodeJS.Timeout>();

  constructor(services: Services, marks: SessionMarks) {
    this.#services = services;
    this.#marks = marks;
  }

  async program(): Promise<string | null> {
    return which('gh', { path: (await this.#services.environment.get()).PATH, nothrow: true });
  }

  /** Asks now, and again while checks are running. */
  async find(sessionId: string, pollsSoFar = 0): Promise<PullRequest | undefined> {
    const { registry, closing, log } = this.#services;
    const folder = registry.session(sessionId)?.path;
    if (!folder || closing.aborted) return undefined;
    let pullRequest = this.#marks.get(sessionId).pullRequest;
    try {
      pullRequest = parseAnswer(
        await runGh(this.#services, folder, ['pr', 'view', '--json', 'number,url,state,statusCheckRollup']),
      );
    } catch (err) {
      // Without a network or a sign-in, what was known stays.
      if (/no pull requests found/.test(String(err))) pullRequest = undefined;
      else log.info({ err }, 'gh could not find a pull request');
    }
    this.#marks.set(sessionId, { pullRequest });
    clearTimeout(this.#polls.get(sessionId));
    const polls = pullRequest && checksResult(pullRequest) === 'pending' ? POLLS.most : POLLS.least;
    if (pullRequest?.state === 'open' && pollsSoFar < polls)
      this.#polls.set(
        sessionId,
        setTimeout(() => void this.find(sessionId, pollsSoFar + 1), POLL_MS).unref(),
      );
    return pullRequest;
  }

  /** A base that the remote has no branch for, such as a commit, leaves the choice to GitHub. */
  async create(git: Git, { remote }: { remote: string }, base = ''): Promise<void> {
    const branch = base.startsWith(`${remote}/`) ? base.slice(remote.length + 1) : base;
    const isThere = branch && (await commitOf(git, `refs/remotes/${remote}/${branch}`));
    await runGh(this.#services, git.folder, [
      'pr',
      'create',
      '--fill',
      ...(isThere ? [`--base=${branch}`] : []),
    ]);
  }
}
