import { isWithinGroup } from '../../../shared/group.ts';
import type { Row } from './rows.ts';
import { useRows, useSidebar } from './store.ts';

const idsIn = (rows: Row[]): string[] => rows.flatMap((row) => (row.kind === 'session' ? row.id : []));

/** The sessions that a row stands for: itself, or those shown under it. */
function idsUnder(row: Row): string[] {
  if (row.kind === 'session') return [row.id];
  return idsIn(
    useRows.getState().filter((other) => {
      if (other.kind !== 'session') return false;
      return row.kind === 'group'
        ? !other.archived && isWithinGroup(other.group, row.path)
        : other.archived && row.kind === 'archive';
    }),
  );
}

export function toggleSelected(row: Row): void {
  const { selected: before } = useSidebar.getState();
  const ids = idsUnder(row);
  const selected = new Set(before);
  const isOn = ids.every((id) => before.has(id));
  for (const id of ids) selected[isOn ? 'delete' : 'add'](id);
  useSidebar.setState({ selected, cursor: row.key, anchor: { key: row.key, kept: selected } });
}

/** Selects from where the range began, or else from the cursor, to this row. */
export function selectUpTo(row: Row): void {
  const rows = useRows.getState();
  const { selected, cursor = row.key, anchor = { key: cursor, kept: selected } } = useSidebar.getState();
  const to = rows.findIndex(({ key }) => key === row.key);
  const found = rows.findIndex(({ key }) => key === anchor.key);
  const from = found < 0 ? to : found;
  const range = idsIn(rows.slice(Math.min(from, to), Math.max(from, to) + 1));
  useSidebar.setState({ selected: new Set([...anchor.kept, ...range]), cursor: row.key, anchor });
}

export function selectAll(): void {
  useSidebar.setState({ selected: new Set(idsIn(useRows.getState())), anchor: undefined });
}
