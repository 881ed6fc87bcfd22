import type { Call } from '../../../shared/contract.ts';
import type { Passage } from '../../../shared/history.ts';
import { plainLines } from '../../output/text.ts';
import { timestamp } from '../../output/session-json.ts';
import { verb } from '../../verb.ts';
import { catchUp } from './search.ts';

/** What one request may ask for. */
const BATCH = 100;

const SPEAKERS: Partial<Record<Passage['kind'], string>> = {
  user: 'You',
  assistant: 'Agent',
  error: 'Error',
};

async function withWholeTexts(call: Call, conversation: string, passages: Passage[]): Promise<Passage[]> {
  const cut = passages.filter(({ isCut }) => isCut).map(({ position }) => position);
  const texts = new Map<number, string | undefined>();
  for (let from = 0; from < cut.length; from += BATCH) {
    const positions = cut.slice(from, from + BATCH);
    const whole = await call('history.messages', { conversation, positions });
    positions.forEach((position, index) => texts.set(position, whole[index]));
  }
  return passages.map((passage) => ({ ...passage, text: texts.get(passage.position) ?? passage.text }));
}

export const read = verb({
  name: 'read',
  summary: 'Print what was said in a conversation that a search found',
  details: 'Reasoning and tool calls are left out. For those of a session, see "muster session export".',
  arguments: { conversation: { help: "the conversation's id" } },
  examples: ['muster session read "$(muster session search flaky test --limit 1 -q)"'],
  async run(input, context) {
    const { call } = context;
    const asOf = Date.now();
    await catchUp(context, asOf, await call('history.update', { asOf, patienceMs: 2000 }));
    const { conversation, passages } = await call('history.read', { conversation: input.conversation });
    const { id, source, tool, cwd, title } = conversation;
    const said = await withWholeTexts(
      call,
      source,
      passages.filter(({ kind }) => kind in SPEAKERS),
    );
    return {
      json: () => ({
        success: true,
        session_id: id,
        tool,
        cwd,
        summary: title,
        messages: said.map(({ kind, at, text }) => ({
          role: kind,
          timestamp: at ? timestamp(at) : null,
          text,
        })),
      }),
      text: () => said.map(({ kind, text }) => `## ${SPEAKERS[kind]}\n\n${plainLines(text)}`).join('\n\n'),
    };
  },
});
