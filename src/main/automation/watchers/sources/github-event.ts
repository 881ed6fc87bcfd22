import { z } from 'zod';
import type { Arrival } from './source.ts';

const LISTED_COMMITS = 20;

/** Fields differ by event and may be null, so none is insisted on. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = maybe(z.string());
const number = maybe(z.number());
const flag = maybe(z.boolean());

const item = maybe(
  z.object({
    number,
    title: text,
    name: text,
    tag_name: text,
    body: text,
    html_url: text,
    state: text,
    conclusion: text,
    head_branch: text,
    merged: flag,
  }),
);

const payloadSchema = z.object({
  action: text,
  ref: text,
  compare: text,
  deleted: flag,
  forced: flag,
  context: text,
  state: text,
  description: text,
  target_url: text,
  sender: maybe(z.object({ login: text })),
  pusher: maybe(z.object({ email: text })),
  repository: maybe(z.object({ full_name: text, html_url: text })),
  label: item,
  commits: maybe(z.array(z.object({ message: text }))),
  issue: item,
  pull_request: item,
  discussion: item,
  comment: item,
  review: item,
  release: item,
  workflow_run: item,
  workflow_job: item,
  check_run: item,
  check_suite: item,
  alert: item,
});

type Payload = z.output<typeof payloadSchema>;

interface Gist {
  words: (string | false | undefined)[];
  body?: string;
  url?: string;
}

function pushGist({ ref, commits = [], deleted, forced, compare }: Payload): Gist {
  const amount = `${commits.length} commit${commits.length === 1 ? '' : 's'}`;
  const latest = commits.slice(-LISTED_COMMITS).reverse();
  return {
    words: [ref?.replace(/^refs\/heads\//, ''), deleted ? 'deleted' : amount, forced && '(forced)'],
    body: latest.map(({ message }) => message).join('\n\n'),
    url: compare,
  };
}

function gistOf(payload: Payload): Gist {
  const topic = payload.issue ?? payload.pull_request ?? payload.discussion;
  const remark = payload.comment ?? payload.review;
  const run = payload.workflow_run ?? payload.workflow_job ?? payload.check_run ?? payload.check_suite;
  const thing = topic ?? run ?? payload.release ?? payload.alert;
  return {
    words: [
      thing?.number !== undefined && `#${thing.number}`,
      thing?.title ?? thing?.tag_name ?? thing?.name ?? payload.context ?? payload.ref,
      run?.head_branch && `on ${run.head_branch}`,
      ...[
        topic?.merged && 'merged',
        payload.label?.name,
        payload.review?.state ?? run?.conclusion ?? payload.state,
      ].map((outcome) => outcome && `(${outcome})`),
    ],
    body: (remark ?? thing)?.body ?? payload.description,
    url: (remark ?? thing)?.html_url ?? payload.target_url,
  };
}

/** What happened, where and by whom. Undefined for what is no payload. */
export function describeGithubEvent(kind: string, sent: unknown): Omit<Arrival, 'key'> | undefined {
  const payload = payloadSchema.safeParse(sent).data;
  if (!payload) return undefined;
  const { action, repository, sender, pusher } = payload;
  const { words, body = '', url } = kind === 'push' ? pushGist(payload) : gistOf(payload);
  return {
    sender: sender?.login ? `${sender.login}@github.com` : 'github:unknown',
    alias: kind === 'push' && pusher?.email?.includes('@') ? pusher.email : undefined,
    subject: [action ? `${kind}.${action}` : kind, repository?.full_name, ...words].filter(Boolean).join(' '),
    body,
    url: url ?? repository?.html_url,
    isNote: kind === 'ping',
  };
}
