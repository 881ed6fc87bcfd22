import type { Entry } from '../../shared/transcript.ts';
import { describeToolCall } from '../agents/tool-summary.ts';

export interface Heading {
  title: string;
  agent: string;
  project: string;
}

const FENCE = /^ {0,3}(`{3,}|~{3,})(.*)$/gm;

const escaped = (text: string): string => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
export const literal = (text: string): string => text.replace(/[\\`*_[\]<>#&]/g, '\\$&');

export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** A reply that was cut off inside a code block must not swallow the rest of the page. */
function closed(text: string): string {
  let open: string | undefined;
  for (const [, fence = '', info = ''] of text.matchAll(FENCE)) {
    if (!open) open = info.includes('`') ? undefined : fence;
    else if (fence.startsWith(open) && !info.trim()) open = undefined;
  }
  return open ? `${text.trimEnd()}\n${open}` : text.trimEnd();
}

const folded = (summary: string, ...parts: string[]): string =>
  [`<details>\n<summary>${escaped(summary)}</summary>`, ...parts, '</details>'].join('\n\n');

export function toMarkdown({ title, agent, project }: Heading, entries: Entry[]): string {
  const results = new Map(
    entries.flatMap((entry) => (entry.kind === 'tool-result' ? [[entry.id, entry]] : [])),
  );

  function render(entry: Entry): string | undefined {
    switch (entry.kind) {
      case 'user':
      case 'assistant':
        return closed(entry.text);
      case 'reasoning':
        return folded('Reasoning', closed(entry.text));
      case 'tool-call': {
        const { input, tool } = entry;
        const result = results.get(entry.id);
        return folded(
          describeToolCall(tool, input) + (result?.isError ? ' (failed)' : ''),
          typeof input === 'string' ? fenced(input) : fenced(JSON.stringify(input ?? {}, null, 2), 'json'),
          ...(result?.text.trim() ? [fenced(result.text)] : []),
        );
      }
      case 'error':
        return `**Error**\n\n${fenced(entry.text)}`;
      case 'interrupted':
        return '_Interrupted._';
      default:
        return undefined;
    }
  }

  const startedAt = entries.find(({ at }) => at)?.at;
  const facts = [
    agent,
    literal(project),
    ...(startedAt ? [new Date(startedAt).toISOString().slice(0, 10)] : []),
  ];
  const parts = [`# ${literal(title)}`, facts.join(' · ')];
  let speaker: string | undefined;
  for (const entry of entries) {
    const text = render(entry);
    if (text === undefined) continue;
    const speaks = entry.kind === 'user' ? 'User' : agent;
    if (speaks !== speaker) parts.push(`## ${(speaker = speaks)}`);
    parts.push(text);
  }
  return `${parts.join('\n\n')}\n`;
}
