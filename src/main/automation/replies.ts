import { hash } from 'node:crypto';
import type { Escalation } from '../../shared/automation.ts';
import { MusterError } from '../../shared/errors.ts';
import { oneLine } from '../agents/text.ts';
import type { Automations, Runner } from './automations.ts';
import { agentSession, tellSession } from './tell-session.ts';

/** So that an answer from the window and one from a phone cannot both count. */
const closing = new WeakSet<Escalation>();

const runnerOf = ({ runners }: Automations, { origin }: Escalation): Runner | undefined =>
  origin && runners.get(origin.kind);

async function closeAfter(
  { escalations }: Automations,
  escalation: Escalation,
  work: () => Promise<void> | void,
): Promise<Escalation> {
  if (closing.has(escalation)) throw new MusterError('QUESTION_CHANGED', 'That is already being answered.');
  closing.add(escalation);
  try {
    await work();
    escalations.close(escalation.id);
    return escalation;
  } finally {
    closing.delete(escalation);
  }
}

/** By its label in any case, or by its number from 1. */
function chosen(choices: string[], given: string): string {
  const wanted = given.trim();
  const choice =
    choices.find((label) => label === wanted) ??
    choices.find((label) => label.toLowerCase() === wanted.toLowerCase()) ??
    choices.find((_, index) => String(index + 1) === wanted);
  if (choice !== undefined) return choice;
  throw new MusterError('INVALID_INPUT', `The reply must be one of: ${choices.join(', ')}.`);
}

export function takesReply(automations: Automations, escalation: Escalation): boolean {
  return (
    !!runnerOf(automations, escalation)?.onReply || !!agentSession(automations.parts, escalation.sessionId)
  );
}

/** Only for what the user has said. */
export async function reply(automations: Automations, id: string, given: string): Promise<Escalation> {
  const escalation = automations.escalations.find(id);
  const { choices, sessionId } = escalation;
  if (!takesReply(automations, escalation))
    throw new MusterError(
      'INVALID_OPERATION',
      `No agent is there to take a reply to "${escalation.title}". Dismiss it.`,
    );
  const text = choices?.length ? chosen(choices, given) : given;
  const runner = runnerOf(automations, escalation);
  const message = `[Muster reply from the user to "${oneLine(escalation.text, 120)}"] ${text}`;
  return closeAfter(automations, escalation, () =>
    runner?.onReply
      ? runner.onReply(escalation, text)
      : tellSession(automations.parts, sessionId, `reply/${id}/${hash('sha256', text)}`, message),
  );
}

export async function dismiss(automations: Automations, id: string): Promise<Escalation> {
  const escalation = automations.escalations.find(id);
  return closeAfter(automations, escalation, () =>
    runnerOf(automations, escalation)?.onDismiss?.(escalation),
  );
}
