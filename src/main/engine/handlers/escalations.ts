import { hash, randomUUID } from 'node:crypto';
import { MusterError } from '../../../shared/errors.ts';
import type { Automations } from '../../automation/automations.ts';
import { dismiss, reply } from '../../automation/replies.ts';
import { agentSession } from '../../automation/tell-session.ts';
import { findSession } from '../../registry/find-session.ts';
import { callerOf, localSession, refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

/** For each session, and for all callers outside one. */
const MAX_OPEN = 20;

export function escalationHandlers(
  parts: EngineParts,
  automations: Automations,
): Handlers<Named<'escalation'>> {
  const { registry, escalations } = parts;

  return {
    'escalation.raise': async (input, { caller, requestId = randomUUID() }) => {
      const own = localSession(await callerOf(parts, caller));
      const session = input.session === undefined ? own : findSession(registry, input.session);
      // Or it could have the user put its words to another agent.
      if (session?.id !== own?.id) await refuseAgent(parts, caller, 'escalate for another session');
      const [text, sessionId] = [input.text.trim(), session?.id];
      const choices = input.choices?.length ? [...new Set(input.choices)] : undefined;
      if (choices && !agentSession(automations.parts, sessionId))
        throw new MusterError(
          'INVALID_INPUT',
          "Choices need an agent's session to take the answer. Name one with --session.",
        );
      const title = input.title ?? session?.title ?? 'muster escalate';
      const id = `e-${hash('sha256', requestId).slice(0, 8)}`;
      if (escalations.wasRaised(id)) return { id, title, sessionId };

      const open = escalations.list().filter((other) => !other.origin && other.sessionId === sessionId);
      const same = open.find(
        (other) => other.text === text && other.title === title && `${other.choices}` === `${choices}`,
      );
      if (same) return same;
      if (open.length >= MAX_OPEN)
        throw new MusterError(
          'LIMIT_REACHED',
          `${MAX_OPEN} escalations from here already wait for the user. Wait for their answers.`,
        );
      // It has no origin, so that no automation can take the answer for consent to something else.
      escalations.raise({ id, title, text, sessionId, choices });
      for (const automation of automations.list())
        if (sessionId && automation.sessionId === sessionId && automation.kind !== 'schedule')
          automations.timeline.add(automation, 'asked_user', text);
      return { id, title, sessionId };
    },

    'escalation.reply': async ({ id, text }, { caller }) => {
      await refuseAgent(parts, caller, 'answer an escalation');
      return reply(automations, id, text);
    },

    'escalation.dismiss': async ({ id }, { caller }) => {
      await refuseAgent(parts, caller, 'dismiss an escalation');
      return dismiss(automations, id);
    },

    'escalation.saveDraft': async ({ id, text }, { caller }) => {
      await refuseAgent(parts, caller, 'change the inbox');
      escalations.saveDraft(id, text);
    },
  };
}
