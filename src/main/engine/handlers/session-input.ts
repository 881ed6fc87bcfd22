import { MusterError } from '../../../shared/errors.ts';
import { approveAsAgent } from '../../automation/conductors/approval.ts';
import type { Conductors } from '../../automation/conductors/conductors.ts';
import { findSession } from '../../registry/find-session.ts';
import { answerQuestion } from '../../sessions/answer.ts';
import { callerOf } from '../../sessions/caller.ts';
import type { Monitor } from '../../sessions/monitor.ts';
import type { EngineParts, Handlers, RequestContext } from './handler.ts';

export function sessionInput(
  parts: EngineParts,
  conductors: Conductors,
): Handlers<'session.answer' | 'session.press'> {
  const { registry, lifecycle, statuses, view } = parts;

  function withMonitor<Result>(name: string, job: (monitor: Monitor) => Promise<Result>): Promise<Result> {
    return lifecycle.exclusively(findSession(registry, name).id, ({ id, title }) => {
      const monitor = lifecycle.monitor(id);
      if (!monitor) throw new MusterError('INVALID_OPERATION', `"${title}" is not running. Start it first.`);
      return job(monitor);
    });
  }

  /** Muster must not be a way for an agent around its permission prompts, or another's. */
  async function refuseAgents({ caller }: RequestContext, action: string): Promise<void> {
    if (!(await callerOf(parts, caller))?.isAgent) return;
    throw new MusterError(
      'NOT_ALLOWED',
      `Only the user may ${action}, not an agent. Tell the user what is needed.`,
    );
  }

  return {
    'session.answer': ({ session, questionId, answer }, request) =>
      withMonitor(session, async (monitor) => {
        const { title, state, question } = view(monitor.sessionId);
        if (!question) {
          throw new MusterError(
            questionId ? 'QUESTION_CHANGED' : 'INVALID_OPERATION',
            `"${title}" asks nothing now: it is ${state}. Nothing was sent.`,
          );
        }
        const isHarmless =
          answer.kind === 'deny' || (question.kind === 'question' && monitor.adapter.conversations);
        const sender = isHarmless ? undefined : await callerOf(parts, request.caller);
        const send = (): Promise<void> =>
          answerQuestion(statuses, monitor, questionId ?? question.id, answer);
        const approval = { sessionId: monitor.sessionId, question, questionId, answer };
        await (sender?.isAgent ? approveAsAgent(conductors, sender, approval, send) : send());
        return { session: view(monitor.sessionId), question };
      }),

    'session.press': ({ session, paste, keys }, request) =>
      withMonitor(session, async (monitor) => {
        await refuseAgents(request, 'press keys in a session');
        await monitor.typist.send([...(paste ? [{ paste }] : []), ...keys.map((key) => ({ keys: key }))]);
        return view(monitor.sessionId);
      }),
  };
}
