import { Check, MessageCircleQuestion, X } from 'lucide-react';
import type { Answer } from '../../../shared/contract.ts';
import { choicesOf, type PendingQuestion } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import type { Command, Target } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';

export interface Asked {
  sessionId: string;
  question: PendingQuestion;
}

/** The engine refuses if the agent has gone on to ask something else. */
export function answer({ sessionId, question }: Asked, given: Answer): void {
  attempt(call('session.answer', { session: sessionId, questionId: question.id, answer: given }));
}

/** Notes what the target's session asks now, so that a menu that stays open never answers a later question. */
export function withQuestion(target: Target): Target {
  return { ...target, question: getSession(target.sessionId)?.question };
}

/** The options of a question, which can be picked straight from a menu. Any other request is shown whole first. */
export function optionsFor({ sessionId, question }: Target): { label: string; pick(): void }[] {
  if (!sessionId || question?.kind !== 'question') return [];
  return choicesOf(question).map(({ label, number }) => ({
    label,
    pick: () => answer({ sessionId, question }, { kind: 'option', number }),
  }));
}

function onQuestion(isPermission: boolean, act: (asked: Asked) => void): Command['action'] {
  return ({ sessionId, question }) =>
    sessionId && question && (question.kind === 'permission') === isPermission
      ? () => act({ sessionId, question })
      : undefined;
}

const show = (asked: Asked): void => openOverlay({ kind: 'question', ...asked });

export const questionCommands = [
  {
    id: 'session.approve',
    label: 'Approve request…',
    needs: 'This session asks nothing that can be answered from here.',
    short: 'Approve…',
    icon: Check,
    menu: 'Session',
    action: onQuestion(true, show),
  },
  {
    id: 'session.deny',
    label: 'Deny request',
    short: 'Deny',
    icon: X,
    menu: 'Session',
    action: onQuestion(true, (asked) => answer(asked, { kind: 'deny' })),
  },
  {
    id: 'session.answer',
    label: 'Answer question…',
    short: 'Answer…',
    icon: MessageCircleQuestion,
    menu: 'Session',
    action: onQuestion(false, show),
  },
] as const satisfies Command[];
