import { isRunning } from '../../shared/automation.ts';
import { durationMs } from '../../shared/duration.ts';
import { MusterError } from '../../shared/errors.ts';
import { type Draft, type Finding, IMPROVE_DEFAULTS, type Improvement } from '../../shared/improve.ts';
import { wholeNumber } from '../../shared/numbers.ts';
import { maskingSummary } from '../output/masked.ts';
import { table } from '../output/table.ts';
import { done, plainLines, shortPath } from '../output/text.ts';
import { type Context, type Family, type Report, verb } from '../verb.ts';
import { confirm } from '../confirm.ts';

/** Short, since a change between two requests is seen only at the end of the next. */
const PATIENCE_MS = 5000;

const conductor = { help: "the conductor's name", names: 'conductor' } as const;
const finding = { help: "a finding's id, such as F1" };
const wait = {
  help: 'follow it to its end (the default)',
  negated: 'return at once; it runs on in the engine',
};

const paragraphs = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join('\n\n');

function draftIn({ drafts, conductor: name }: Improvement, id: string): Draft {
  const draft = drafts.find((one) => one.finding === id.toUpperCase());
  if (draft) return draft;
  throw new MusterError('NOT_FOUND', `There is no draft of ${id}. Run "muster improve draft ${name} ${id}".`);
}

async function follow(
  { call, tell, json }: Context,
  name: string,
  pick: (improvement: Improvement) => Improvement | Draft,
): Promise<Improvement> {
  for (let told, patienceMs = 0; ; patienceMs = PATIENCE_MS) {
    const improvement = await call('improve.get', { conductor: name, patienceMs });
    const followed = pick(improvement);
    if (!isRunning(followed)) return improvement;
    if (!json && followed.summary !== told) tell((told = followed.summary));
  }
}

const findingJson = ({ sources, ...rest }: Finding): object => ({
  ...rest,
  sources: sources.map(({ conversationId, ...source }) => ({ ...source, conversation_id: conversationId })),
});

function overview(improvement: Improvement): Report {
  const { findingsPath, capabilitiesPath, workPath, findings, ...rest } = improvement;
  const rows = findings.map(({ id, kind, count, title }) => {
    const draft = rest.drafts.find((one) => one.finding === id);
    return [id, kind, `${count}×`, title, draft ? (draft.url ?? `draft: ${draft.stage}`) : ''];
  });
  const heading = `${rest.conductor}: ${rest.state}. ${rest.summary}`;
  return {
    json: () => ({
      success: true,
      ...rest,
      findings: findings.map(findingJson),
      findings_path: findingsPath,
      capabilities_path: capabilitiesPath,
      work_path: workPath,
    }),
    text: () => paragraphs(plainLines(heading), table(rows), plainLines(`See ${shortPath(findingsPath)}`)),
    quiet: findingsPath,
  };
}

const issueText = ({ title, body }: Draft): string => `Title: ${title}\n\n${body}`;
const concernsOf = ({ concerns }: Draft): string | false =>
  concerns.length > 0 && ['The auditor notes:', ...concerns].join('\n- ');

function draftReport(name: string, draft: Draft): Report {
  const command = `muster improve file ${name} ${draft.finding} --repo OWNER/NAME --confirm ${draft.checksum}`;
  const text = paragraphs(
    issueText(draft),
    `---\n${draft.summary}`,
    concernsOf(draft),
    draft.stage === 'ready' && `${maskingSummary(draft)}\nTo file exactly this text: ${command}`,
  );
  return { ...done(text, draft), quiet: draft.checksum };
}

const run = verb({
  name: 'run',
  summary: "Distil a conductor's new transcripts, have agents analyse them, and write FINDINGS.md",
  details:
    'The word "run" can be left out. Analysts have no tools, and get the transcripts with secrets masked. ' +
    'It goes on where a paused run left off. It exits with 1 if the run is paused or stopped.',
  arguments: { conductor },
  flags: {
    agent: { value: 'agent', help: "the agent that analyses; by default the conductor's" },
    model: { value: 'model', help: "that agent's model" },
    pace: {
      value: 'time',
      help: `the rest between two analysts; by default ${IMPROVE_DEFAULTS.paceMs / 1000}s`,
    },
    limit: { value: 'number', help: `the most parts to analyse; by default ${IMPROVE_DEFAULTS.limit}` },
    wait,
  },
  quiet: 'the path of FINDINGS.md',
  examples: ['muster improve ops', 'muster improve ops --agent codex --pace 2m --no-wait'],
  async run({ conductor: name, agent, model, pace, limit, wait: waits }, context) {
    const started = await context.call('improve.run', {
      conductor: name,
      agent,
      model,
      paceMs: pace === undefined ? undefined : durationMs('--pace', pace),
      limit: wholeNumber('--limit', limit),
    });
    if (waits === false) return overview(started);
    const ended = await follow(context, name, (improvement) => improvement);
    return { ...overview(ended), failed: ended.state !== 'done' };
  },
});

const show = verb({
  name: 'show',
  summary: "List a conductor's findings, or print the issue draft of one",
  arguments: { conductor, finding: { ...finding, optional: true } },
  examples: ['muster improve show ops', 'muster improve show ops F1'],
  async run({ conductor: name, finding: id }, { call }) {
    const improvement = await call('improve.get', { conductor: name });
    return id === undefined ? overview(improvement) : draftReport(name, draftIn(improvement, id));
  },
});

const draft = verb({
  name: 'draft',
  summary: 'Draft an issue from a finding: scan it for secrets, have it sanitised, and have it audited',
  details: 'Nothing is sent to GitHub. It exits with 1 unless the draft passes.',
  arguments: { conductor, finding },
  flags: {
    from: { value: 'file', help: 'your own wording, with the title on its first line; - is stdin' },
    wait,
  },
  quiet: "the draft's checksum",
  examples: ['muster improve draft ops F1', 'muster improve draft ops F1 --from issue.md'],
  async run({ conductor: name, finding: id, from, wait: waits }, context) {
    const text = from === undefined ? from : await (await import('../message-file.ts')).readMessage(from);
    const started = await context.call('improve.draft', { conductor: name, finding: id, text });
    if (waits === false)
      return done(`Drafting. See "muster improve show ${name} ${started.finding}".`, started);
    const ended = draftIn(await follow(context, name, (improvement) => draftIn(improvement, id)), id);
    return { ...draftReport(name, ended), failed: ended.stage !== 'ready' };
  },
});

const file = verb({
  name: 'file',
  summary: 'Show an audited draft and, if you confirm, file it on GitHub with gh',
  details: 'An agent cannot do this.',
  arguments: { conductor, finding },
  flags: {
    repo: { value: 'owner/name', help: 'the repository' },
    confirm: {
      value: 'checksum',
      help: 'do not ask, if the text is the one that "improve show" gave this for',
    },
  },
  quiet: "the issue's address",
  examples: ['muster improve file ops F1 --repo OWNER/NAME'],
  async run({ conductor: name, finding: id, repo, confirm: confirmed }, { call }) {
    if (!repo) throw new MusterError('INVALID_INPUT', 'Name the repository with --repo OWNER/NAME.');
    const shown = draftIn(await call('improve.get', { conductor: name }), id);
    if (confirmed === undefined && shown.stage === 'ready') {
      const situation = paragraphs(issueText(shown), '---', concernsOf(shown));
      await confirm(situation, `File exactly this in ${repo}?`, `--confirm ${shown.checksum}`);
    }
    // A draft that was not ready has not been shown, and may be ready by now.
    const checksum = confirmed ?? (shown.stage === 'ready' ? shown.checksum : '');
    const filed = await call('improve.file', { conductor: name, finding: id, repository: repo, checksum });
    return { ...done(filed.summary, filed), quiet: filed.url };
  },
});

export const improve: Family = {
  name: 'improve',
  summary: "Learn from a conductor's transcripts, and file what is found",
  verbs: [run, show, draft, file],
  byDefault: 'run',
};
