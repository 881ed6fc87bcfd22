import type { Adapter } from '../agents/adapter.ts';
import { lastPrompt } from '../agents/transcript/last-turn.ts';
import type { SessionRecord } from '../registry/records.ts';

const CARRY_ON = 'Your last turn ended in an error. Carry on from where it stopped.';
const MAX_QUOTED_LENGTH = 100_000;

/**
 * The prompt that takes up a failed turn. Sending the old one as it was could repeat what is already done,
 * but it is quoted, since an agent may have dropped it from its history.
 */
export async function retryPrompt(
  { conversation }: SessionRecord,
  adapter: Adapter | undefined,
): Promise<string> {
  const transcript = conversation && (await adapter?.conversations?.open(conversation));
  const prompt = transcript && (await lastPrompt(transcript))?.trim();
  if (!prompt || prompt.length > MAX_QUOTED_LENGTH) return CARRY_ON;
  return prompt.startsWith(CARRY_ON) ? prompt : `${CARRY_ON} The request was:\n\n${prompt}`;
}
