import type { Chat } from '../../../shared/chat.ts';
import type { InboxItem } from '../../../shared/inbox.ts';
import { oneLine } from '../../agents/text.ts';
import type { AutomationParts } from '../automations.ts';
import { paragraphs } from '../paragraphs.ts';
import { withoutCutWord } from './compose.ts';
import { masked } from './masking.ts';

const MAX_LINES = 20;

export function helpText({ service, conductor }: Chat): string {
  return paragraphs(
    conductor
      ? `What you write goes to the conductor ${conductor}. Its replies and escalations come here, and so do its workers' requests.`
      : "Muster's inbox comes here: requests, escalations, replies and failures.",
    service === 'slack'
      ? 'To answer a message, reply in its thread. !status says what is open.'
      : 'To answer a message, reply to it. /status says what is open.',
  );
}

export async function statusText(parts: AutomationParts, items: InboxItem[]): Promise<string> {
  const { registry, statuses } = parts;
  const working = registry.data.sessions.filter(({ id }) => statuses.get(id)?.state === 'working').length;
  const lines: string[] = [];
  for (const { title, summary, sessionId } of items.slice(0, MAX_LINES)) {
    const { text } = await masked(parts, { text: `${title}: ${withoutCutWord(summary)}` }, sessionId);
    lines.push(`• ${oneLine(text, 120)}`);
  }
  if (items.length > MAX_LINES) lines.push(`and ${items.length - MAX_LINES} more`);
  return paragraphs(`${working} working, ${items.length} open for you.`, lines.join('\n'));
}
