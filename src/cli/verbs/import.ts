import { addsAnything, type DeckImport, describeAdditions, type Remark } from '../../shared/agent-deck.ts';
import { count } from '../../shared/numbers.ts';
import { callerEnv } from '../inputs.ts';
import { table } from '../output/table.ts';
import { paint, plain, shortPath } from '../output/text.ts';
import { verb } from '../verb.ts';

function remarksText(heading: string, remarks: Remark[]): string[] {
  const lines = remarks.map(
    ({ text, subjects }) => `  ${plain(text)}\n    ${paint('dim', plain(subjects.join(', ')))}`,
  );
  return remarks.length > 0 ? [[heading, ...lines].join('\n')] : [];
}

function reportText(report: DeckImport): string {
  const { dryRun, profiles, settings, earlierSessions } = report;
  const from = plain(report.sources.map(shortPath).join(' and '));
  const added = describeAdditions(report);
  const earlier =
    earlierSessions > 0 ? ` ${count(earlierSessions, 'session')} came with an earlier import.` : '';
  const outcome = added
    ? `${dryRun ? 'Would import' : 'Imported'} ${added} from ${from}.`
    : `Nothing new in ${from}.`;
  const listed = profiles
    .filter(({ sessions }) => sessions.length > 0)
    .map(({ name, sessions }) => {
      const rows = sessions.map(({ title, tool, group, branch }) => [
        `  ${title}`,
        tool,
        group,
        branch ?? '',
      ]);
      return `Profile ${name}\n${table(rows, { shrinkable: [0, 2, 3] })}`;
    });
  const next = dryRun
    ? 'Nothing was changed. Leave out --dry-run to import.'
    : 'agent-deck is as it was, and nothing was started. "muster session start SESSION" resumes one.';
  return [
    outcome + earlier,
    ...listed,
    ...(settings.length > 0 ? [`Settings\n  ${plain(settings.join(', '))}`] : []),
    ...remarksText('Good to know', report.notes),
    ...remarksText('Not carried over', report.leftBehind),
    ...(addsAnything(report) ? [next] : []),
  ].join('\n\n');
}

export const importAgentDeck = verb({
  name: 'agent-deck',
  summary: "Bring over agent-deck's profiles, groups, sessions and settings",
  details:
    "It changes none of agent-deck's files and starts nothing. " +
    'Run again, it adds only what is new there, and leaves alone what you have changed or removed here.',
  flags: { dryRun: { help: 'show what it would do, and change nothing' } },
  examples: ['muster import agent-deck --dry-run', 'muster import agent-deck'],
  async run({ dryRun }, { call }) {
    const report = await call('agentDeck.import', { dryRun, callerEnv });
    const { profiles, settings, sources, notes } = report;
    return {
      text: () => reportText(report),
      json: () => ({
        success: true,
        dry_run: report.dryRun,
        sources,
        profiles: profiles.map(({ name, isNew, groups, sessions }) => ({
          name,
          created: isNew,
          groups,
          sessions: sessions.map(({ hasConversation, ...session }) => ({
            ...session,
            has_conversation: hasConversation,
          })),
        })),
        settings,
        goals: report.goals,
        watchers: report.watchers,
        routes: report.routes,
        earlier_sessions: report.earlierSessions,
        notes,
        not_carried_over: report.leftBehind,
      }),
    };
  },
});
