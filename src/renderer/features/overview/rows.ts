import type { Group } from '../../../shared/group.ts';
import { needsUser, type Session, type SessionState, statusLine } from '../../../shared/session.ts';
import { holdsWords, wordsOf } from '../../ui/search.ts';
import { searchableOf } from '../sessions/searchable.ts';
import { STATE_LABELS, stateLabel } from '../sessions/states.ts';
import { groupTrail } from '../sidebar/rows.ts';
import type { Grouping } from './store.ts';

const STATE_ORDER: SessionState[] = [
  'blocked',
  'finished',
  'failed',
  'working',
  'starting',
  'queued',
  'idle',
  'stopped',
];

export interface Section {
  key: string;
  label: string;
  state?: SessionState;
  ids: string[];
}

/** A section's heading, or one line of its cards. */
export type Row = { key: string; ids: string[]; heading?: Section };

function matching(sessions: Session[], query: string): Session[] {
  const words = wordsOf(query);
  return sessions.filter((session) => {
    const onCard = `${stateLabel(session)} ${statusLine(session) ?? ''}`.toLowerCase();
    return holdsWords(
      searchableOf(session),
      words.filter((word) => !onCard.includes(word)),
    );
  });
}

/** Cards keep the order of their groups, so that they stay put. Those that need the user go by the longest wait. */
export function sectionsOf(
  sessions: Session[],
  groups: Group[],
  grouping: Grouping,
  query: string,
): Section[] {
  const current = sessions.filter(({ archivedAt }) => archivedAt === undefined);
  const byGroup = Map.groupBy(matching(current, query), ({ group }) => group);
  const idsOf = (members: Session[] = []): string[] => members.map(({ id }) => id);
  if (grouping === 'group') {
    return groups
      .filter(({ path }) => byGroup.has(path))
      .map(({ path }) => ({ key: path, label: groupTrail(path), ids: idsOf(byGroup.get(path)) }));
  }
  const byState = Map.groupBy(
    groups.flatMap(({ path }) => byGroup.get(path) ?? []),
    ({ state }) => state,
  );
  return STATE_ORDER.filter((state) => byState.has(state)).map((state) => ({
    key: state,
    label: STATE_LABELS[state],
    state,
    ids: idsOf(byState.get(state)?.sort((a, b) => (needsUser(a) ? a.since - b.since : 0))),
  }));
}

export function rowsOf(sections: Section[], columns: number): Row[] {
  return sections.flatMap((section) => [
    { key: `heading ${section.key}`, ids: [], heading: section },
    ...Array.from({ length: Math.ceil(section.ids.length / columns) }, (_, line) => ({
      key: `${line} ${section.key}`,
      ids: section.ids.slice(line * columns, (line + 1) * columns),
    })),
  ]);
}

/** The card that lies so many lines below or above, in the same column as far as there is one. */
export function cardBelow(rows: Row[], id: string, lines: number): string | undefined {
  const cardRows = rows.filter(({ heading }) => !heading);
  const from = cardRows.findIndex(({ ids }) => ids.includes(id));
  const column = cardRows[from]?.ids.indexOf(id) ?? 0;
  const ids = cardRows[Math.min(Math.max(from + lines, 0), cardRows.length - 1)]?.ids;
  return ids?.[column] ?? ids?.at(-1);
}
