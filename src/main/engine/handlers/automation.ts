import type { AutomationRef } from '../../../shared/automation.ts';
import type { Automations } from '../../automation/automations.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named, RequestContext } from './handler.ts';

export function automationHandlers(
  parts: EngineParts,
  automations: Automations,
): Handlers<Named<'automation'>> {
  const control =
    (verb: 'pause' | 'resume' | 'stop') =>
    async (ref: AutomationRef, { caller }: RequestContext): Promise<void> => {
      await refuseAgent(parts, caller, `${verb} an automation`);
      await automations.runnerOf(ref)[verb](ref.id);
      automations.changed.emit();
    };

  return {
    'automation.list': () => automations.list(),
    'automation.timeline': (ref) => automations.timeline.of(ref),
    'automation.pause': control('pause'),
    'automation.resume': control('resume'),
    'automation.stop': control('stop'),
  };
}
