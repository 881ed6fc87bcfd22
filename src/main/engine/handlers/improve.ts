import { isRunning } from '../../../shared/automation.ts';
import type { Automations } from '../../automation/automations.ts';
import type { Conductors } from '../../automation/conductors/conductors.ts';
import { Improver } from '../../automation/improve/improver.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function improveHandlers(
  parts: EngineParts,
  automations: Automations,
  conductors: Conductors,
): Handlers<Named<'improve'>> {
  const improver = new Improver(automations, conductors);

  return {
    'improve.run': async (input, { caller, requestId }) => {
      const { conductor, agent, model, paceMs, limit } = input;
      if ((agent ?? model ?? paceMs ?? limit) !== undefined)
        await refuseAgent(parts, caller, 'choose who analyses transcripts, or how fast');
      const state = improver.find(conductor)?.manifest.run.state;
      if (state === 'paused' || state === 'stopped') await refuseAgent(parts, caller, 'resume an analysis');
      return improver.run(input, requestId);
    },

    'improve.get': async ({ conductor, patienceMs }) => {
      const study = improver.get(conductor);
      if (patienceMs > 0 && study.list().some(isRunning))
        await automations.changed.until(() => true, patienceMs, parts.closing);
      return improver.get(conductor).view();
    },

    'improve.draft': async (input, { caller, requestId }) => {
      const { drafts } = improver.get(input.conductor).manifest;
      if (
        drafts.some(
          (draft) => draft.finding === input.finding && (!requestId || draft.requestId !== requestId),
        )
      )
        await refuseAgent(parts, caller, 'replace a draft');
      return improver.draft(input, requestId);
    },

    'improve.file': async (input, { caller, requestId }) => {
      await refuseAgent(parts, caller, 'file an issue');
      const { fileDraft } = await import('../../automation/improve/filing.ts');
      return fileDraft(improver.get(input.conductor), input, requestId);
    },
  };
}
