import type { Answer } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { PendingQuestion } from '../../../shared/session.ts';
import type { Sender } from '../../sessions/caller.ts';
import type { Conductors } from './conductors.ts';
import { refOf } from './event.ts';

export interface Approval {
  sessionId: string;
  question: PendingQuestion;
  /** The request that the sender says it has read. */
  questionId: string | undefined;
  answer: Answer;
}

/** Lets an agent approve only as a conductor with the user's grant. Each use is on record before a key is sent. */
export async function approveAsAgent(
  conductors: Conductors,
  sender: Sender,
  { sessionId, question, questionId, answer }: Approval,
  send: () => Promise<void>,
): Promise<void> {
  const { parts, timeline } = conductors.automations;
  const refusal = (cause: string): MusterError =>
    new MusterError('NOT_ALLOWED', `Only the user may ${cause}. Tell the user what is needed.`);
  const conductor = conductors.ofSession(sender.session?.id ?? '');
  if (!conductor?.mayApprove || conductor.isPaused) throw refusal('approve a request, not an agent');
  if (conductors.ofSession(sessionId)) throw refusal("approve a conductor's own request");
  // What a custom tool asks is a question unless it shows a yes and a no.
  if (question.kind !== 'permission' && question.kind !== 'question')
    throw refusal('answer this dialog, which is no request for permission');
  if (answer.kind !== 'approve' || answer.always)
    throw refusal('choose an option. A conductor approves once');
  if (question.isPartial) throw refusal('approve a request that Muster cannot show whole');
  if (questionId !== question.id) {
    throw new MusterError(
      questionId ? 'QUESTION_CHANGED' : 'INVALID_INPUT',
      'Read the request with "muster session show", and name its id with --request. Nothing was sent.',
    );
  }
  const request = `"${parts.view(sessionId).title}": ${question.detail ?? question.summary}`;
  timeline.add(refOf(conductor), 'approved', request);
  parts.log.info(
    { conductor: conductor.name, session: sessionId, request: question.id, tool: question.tool },
    'a conductor approved a request',
  );
  await send().catch((error) => {
    timeline.add(refOf(conductor), 'approval_failed', request);
    throw error;
  });
}
