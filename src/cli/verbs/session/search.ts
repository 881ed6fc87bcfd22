import type { Hit, IndexState } from '../../../shared/history.ts';
import { count, wholeNumber } from '../../../shared/numbers.ts';
import { splitAt } from '../../../shared/spans.ts';
import { callerEnv, folderRef } from '../../inputs.ts';
import { warn } from '../../output/print.ts';
import { timestamp } from '../../output/session-json.ts';
import { changed } from '../../output/session-text.ts';
import { paint, plain, shortPath, truncate } from '../../output/text.ts';
import { type Context, verb } from '../../verb.ts';

const DAY_MS = 24 * 60 * 60_000;
/** The index gets this long between two lines of progress. */
const PATIENCE_MS = 2000;
const TITLE_CELLS = 100;

function progressText({ progress }: IndexState): string {
  if (!progress) return 'looking for new transcripts';
  return `${progress.done} of ${count(progress.total, 'transcript')}, ${Math.floor(progress.share * 100)}%`;
}

export async function catchUp({ call, tell }: Context, asOf: number, from: IndexState): Promise<void> {
  for (
    let index = from;
    !index.isCurrent;
    index = await call('history.update', { asOf, patienceMs: PATIENCE_MS })
  )
    if (process.stderr.isTTY || index === from) tell(`Indexing: ${progressText(index)}…`);
}

/** The first five keys are agent-deck's, whose `session_id` is the agent's own. */
function hitJson({ conversation, snippet }: Hit): object {
  return {
    session_id: conversation.id,
    snippet: snippet.text,
    cwd: conversation.cwd,
    summary: conversation.title,
    file_path: conversation.source,
    tool: conversation.tool,
    role: snippet.kind,
    started_at: timestamp(conversation.startedAt),
    updated_at: timestamp(conversation.updatedAt),
    muster_session: conversation.session ?? null,
  };
}

function hitText({ conversation, snippet }: Hit): string {
  const { id, tool, cwd, title, updatedAt, session } = conversation;
  const day = new Date(updatedAt - new Date(updatedAt).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 10);
  const facts = [day, tool, shortPath(cwd), id, session && `session "${session.title}"`].filter(Boolean);
  const pieces = splitAt(snippet.text, snippet.matches).map(plain);
  return [
    truncate(plain(title), TITLE_CELLS) || '(no prompt)',
    `  ${paint('dim', plain(facts.join('  ')))}`,
    `  ${pieces.map((piece, index) => paint(index % 2 ? 'yellow' : undefined, piece)).join('')}`,
  ].join('\n');
}

export const search = verb({
  name: 'search',
  summary: 'Search the conversations of all agents, whoever started them',
  details:
    'A conversation must hold every word, and a phrase in double quotes as it stands. Case is ignored, and a word is ' +
    'found at the start of a word or of a part of an identifier. An empty query lists the newest. The index catches up first.',
  arguments: { query: { help: 'the words to find', variadic: true } },
  flags: {
    limit: { value: 'n', help: 'show at most this many conversations; 20 by default, 0 for all' },
    days: { value: 'n', help: 'only those active in the last N days; by default, or with 0, all' },
    agent: { value: 'name', help: 'only those of this agent, such as claude' },
    project: { value: 'folder', help: 'only those in this folder, below it, or in its worktrees' },
    wait: { help: 'wait for the index to catch up (the default)', negated: 'answer from the index as it is' },
  },
  quiet: "the conversations' ids",
  examples: [
    'muster session search refresh token --days 7',
    `muster session search '"connection reset"' --agent codex --project .`,
  ],
  async run(input, context) {
    const query = input.query.join(' ');
    const asOf = Date.now();
    const days = wholeNumber('--days', input.days);
    const request = {
      query,
      tool: input.agent,
      project: folderRef(input.project),
      since: days ? asOf - days * DAY_MS : undefined,
      limit: wholeNumber('--limit', input.limit),
      asOf,
      patienceMs: input.wait === false ? 0 : PATIENCE_MS,
    };
    let result = await context.call('history.search', request);
    while (!result.index.isCurrent && input.wait !== false) {
      await catchUp(context, asOf, result.index);
      result = await context.call('history.search', request);
    }
    const { hits, hasMore, index } = result;
    const behind = index.isCurrent ? [] : [`The index has not caught up (${progressText(index)})`];
    const gaps = [...behind, ...index.problems];
    for (const gap of gaps) warn(`Results may be missing. ${gap}`);
    const more = hasMore ? [`There are more. Raise --limit, or pass --limit 0 for all.`] : [];
    return {
      json: () => ({
        success: true,
        query,
        count: hits.length,
        has_more: hasMore,
        complete: gaps.length === 0,
        problems: gaps,
        results: hits.map(hitJson),
      }),
      text: () =>
        [...hits.map(hitText), ...more].join('\n\n') || `No conversation matches "${plain(query)}".`,
      quiet: hits.map(({ conversation }) => plain(conversation.id)).join('\n'),
    };
  },
});

export const resume = verb({
  name: 'resume',
  summary: 'Go on with a conversation that a search found',
  details:
    'If a session holds the conversation, that one is used, and started if need be. Otherwise one is added.',
  arguments: { conversation: { help: "the conversation's id" } },
  flags: {
    fork: { help: 'go on with a copy, in a new session' },
    path: { value: 'folder', help: "where a new session works; by default the conversation's own folder" },
  },
  quiet: "the session's id",
  examples: ['muster session resume "$(muster session search flaky test --limit 1 -q)"'],
  async run({ conversation, fork, path }, { call }) {
    const session = await call('history.resume', { conversation, fork, path: folderRef(path), callerEnv });
    return { ...changed(fork ? 'Forked as' : 'Resumed in', session), quiet: session.id };
  },
});
