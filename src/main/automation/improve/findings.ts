import type { Finding, Source } from '../../../shared/improve.ts';
import type { Part } from './manifest.ts';
import type { Claim } from './replies.ts';
import { LINE_BREAK, parseLine } from './steps.ts';

const KEPT_SOURCES = 10;
/** A shorter quote is found almost anywhere. It will do only as the whole of a line. */
const MIN_QUOTE_LENGTH = 8;
const MAX_QUOTE_LENGTH = 300;

const spaced = (text: string): string => text.replaceAll(LINE_BREAK, ' ').replace(/\s+/g, ' ').trim();

/** The sources whose words do stand on the line that they name. A correction must be in words that the agent was sent. */
export function checkSources({ kind, sources }: Claim, part: Part, lines: string[]): Source[] {
  const checked = new Map<number, Source>();
  for (const source of sources) {
    if (!source) continue;
    const { time, speaker, text } = parseLine(lines[source.line - 1] ?? '');
    const [quote, whole] = [spaced(source.quote), spaced(text)];
    if (!quote || !whole.includes(quote) || (quote.length < MIN_QUOTE_LENGTH && quote !== whole)) continue;
    if (kind === 'correction' && speaker !== 'user' && speaker !== 'message') continue;
    const { tool, conversationId, number } = part;
    const kept = quote.slice(0, MAX_QUOTE_LENGTH).toWellFormed();
    checked.set(source.line, { tool, conversationId, part: number, line: source.line, time, quote: kept });
  }
  return [...checked.values()];
}

/** Adds a finding, or more sources to the one that it repeats. */
export function addFinding(
  findings: Finding[],
  { kind, title, detail, same_as }: Claim,
  sources: Source[],
): void {
  const isSame = (known: Finding): boolean =>
    known.kind === kind && (known.id === same_as || known.title.toLowerCase() === title.toLowerCase());
  let finding = findings.find(isSame);
  if (!finding)
    findings.push((finding = { id: `F${findings.length + 1}`, kind, title, detail, sources: [], count: 0 }));
  const had = finding.sources;
  const added = sources.filter(
    ({ part, line }) => !had.some((old) => old.part === part && old.line === line),
  );
  finding.count += added.length;
  finding.sources = [...had, ...added].slice(0, KEPT_SOURCES);
}
