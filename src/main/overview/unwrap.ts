/** Agents wrap their text this far, at most, from the screen's edge. */
const MARGIN = 5;
/** An indent, and the bullet or number that the rest of a wrapped paragraph hangs from. */
const LEAD = /^ *(?:(?:[^\p{L}\p{N}\s]|\d{1,3}[.)]) +)?/u;
const STARTS_WITH_WORD = /^ *[\p{L}\p{N}("'`]/u;
const MORE_THAN_PROSE = /\S {2,}\S|[;{}]$/;

/** How `row` goes on with the one above it, if it does: straight on, or after a space. */
function jointOf(above: string, row: string, lead: number, columns: number): string | undefined {
  const indent = row.search(/\S/);
  if (indent < 0) return undefined;
  const isProse =
    STARTS_WITH_WORD.test(row) &&
    LEAD.exec(row)?.[0].length === indent &&
    !MORE_THAN_PROSE.test(above.slice(lead));
  const [word = ''] = row.trimStart().split(' ', 1);
  // The terminal itself breaks a line anywhere, and a program only where the next word does not fit.
  if (above.length === columns && (indent < lead || indent <= 1)) return '';
  return isProse && indent === lead && above.length + 1 + word.length > columns - MARGIN ? ' ' : undefined;
}

/** Joins the rows of each paragraph that was wrapped to `columns`, so that a narrower card can wrap it once. */
export function unwrap(rows: string[], columns: number): string[] {
  const lines: string[] = [];
  let [above, lead] = ['', 0];
  for (const row of rows) {
    const joint = above ? jointOf(above, row, lead, columns) : undefined;
    if (joint === undefined) {
      lines.push(row);
      lead = LEAD.exec(row)?.[0].length ?? 0;
    } else lines.push(`${lines.pop()}${joint}${joint ? row.trimStart() : row}`);
    above = row;
  }
  return lines;
}
