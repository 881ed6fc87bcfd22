import { MusterError } from '../../../shared/errors.ts';
import { type GoalWithHistory, hasEnded } from '../../../shared/goal.ts';
import { withoutMentions } from '../../../shared/message.ts';
import type { Automations } from '../../automation/automations.ts';
import type { Conductors } from '../../automation/conductors/conductors.ts';
import { refOf } from '../../automation/conductors/event.ts';
import type { Goals } from '../../automation/goals/goals.ts';
import { readReceipts } from '../../automation/goals/receipts.ts';
import { asGoal } from '../../automation/goals/view.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { requireMayPrompt } from '../../sessions/ask-first.ts';
import { callerOf, localSession } from '../../sessions/caller.ts';
import { locateProgram } from '../../sessions/launch-plan.ts';
import type { EngineParts, Handlers, Named, RequestContext } from './handler.ts';

const HISTORY_IN_LIST = 20;

const wordsOf = (agent: object | undefined, text: string | undefined): string | undefined =>
  agent && text ? withoutMentions(text) : text;

export function goalHandlers(
  parts: EngineParts,
  automations: Automations,
  goals: Goals,
  conductors: Conductors,
): Handlers<Named<'goal'>> {
  function view(id: string, entries = Infinity): GoalWithHistory {
    const goal = asGoal(goals.store.require(id));
    const worker = parts.registry.session(goal.worker?.id ?? '');
    return {
      ...goal,
      worker: worker ? { id: worker.id, title: worker.title } : goal.worker,
      history: automations.timeline.of({ kind: 'goal', id }).slice(-entries),
    };
  }

  /** Undefined for the user. An agent is known by its ancestry first, whichever session it claims to be in. */
  async function agentOf({ caller }: RequestContext): Promise<{ session?: SessionRecord } | undefined> {
    const senders = await Promise.all(
      [caller && { pid: caller.pid }, caller].map((who) => callerOf(parts, who)),
    );
    const agent = senders.find((sender) => sender?.isAgent);
    return agent && { session: localSession(agent) };
  }

  /** A worker must not get out of its goal, so an agent has a say only in those that report to it. */
  async function ownerAsking(
    id: string,
    request: RequestContext,
    verb: string,
  ): Promise<SessionRecord | undefined> {
    const agent = await agentOf(request);
    if (!agent || (agent.session && agent.session.id === goals.store.require(id).owner?.id))
      return agent?.session;
    throw new MusterError(
      'NOT_ALLOWED',
      `An agent can ${verb} only a goal that it has started. Ask the user to.`,
    );
  }

  return {
    'goal.start': async (input, request) => {
      const agent = await agentOf(request);
      const named = input.conductor === undefined ? undefined : conductors.get(input.conductor).sessionId;
      if (agent && named && named !== agent.session?.id)
        throw new MusterError(
          'NOT_ALLOWED',
          "An agent's goal reports to that agent. Leave out the conductor.",
        );
      const owner = named ? parts.registry.session(named) : agent?.session;
      const callerEnv = agent ? undefined : input.callerEnv;
      // The tests are whatever the project's files say, which an agent may have written.
      const runsTests = input.recipe?.name === 'tests-pass';
      const conductor = conductors.ofSession(agent?.session?.id ?? '');
      const approver = runsTests && conductor?.mayApprove && !conductor.isPaused ? conductor : undefined;
      // Otherwise the worker would spend its cycles on a check that cannot pass.
      const needsGh = input.recipe && !runsTests;
      if (needsGh && !locateProgram('gh', await parts.environment.get(callerEnv), '/')?.path)
        throw new MusterError(
          'NOT_INSTALLED',
          'This recipe needs "gh" on your PATH. Install the GitHub CLI, and sign in.',
        );
      const id = await goals.create(
        { ...input, callerEnv, goal: wordsOf(agent, input.goal) },
        {
          requestId: request.requestId,
          owner: owner && { id: owner.id, title: owner.title },
          conductor: owner?.conductor?.name,
          needsConsent: !!agent && (input.done !== undefined || (runsTests && !approver)),
        },
      );
      const goal = view(id);
      if (approver)
        automations.timeline.add(
          refOf(approver),
          'approved',
          `The goal ${id}: ${goal.command}, in ${goal.workdir}`,
        );
      return goal;
    },
    'goal.list': () => goals.store.all().map(({ id }) => view(id, HISTORY_IN_LIST)),
    'goal.get': ({ id }) => view(id),
    'goal.receipts': async ({ id }) => {
      const goal = goals.store.require(id);
      return { receipts: await readReceipts(goal), hasEnded: hasEnded(goal) };
    },
    'goal.cancel': async ({ id }, request) => {
      await goals.stop(id, await ownerAsking(id, request, 'cancel'));
      return view(id);
    },
    'goal.resume': async ({ id, hint }, request) => {
      const agent = await ownerAsking(id, request, 'resume');
      const { status, worker } = goals.store.require(id);
      if (hint !== undefined) requireMayPrompt(parts, agent, parts.registry.session(worker?.id ?? ''));
      if (agent && (status === 'paused' || status === 'failed'))
        throw new MusterError('NOT_ALLOWED', `Only the user can resume a ${status} goal. Ask them to.`);
      await goals.resume(id, wordsOf(agent, hint), request.requestId);
      return view(id);
    },
  };
}
