import { MusterError } from '../../../shared/errors.ts';
import type { Conductors } from '../../automation/conductors/conductors.ts';
import { callerOf, localSession, refuseAgent } from '../../sessions/caller.ts';
import type { EngineControls } from './engine.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

const loadSetup = () => import('../../automation/conductors/setup.ts');

export function conductorHandlers(
  parts: EngineParts,
  conductors: Conductors,
  { profiles }: EngineControls,
): Handlers<Named<'conductor'>> {
  return {
    'conductor.setup': async (input, { caller }) => {
      await refuseAgent(parts, caller, 'set up a conductor');
      const existed = await (await loadSetup()).setUp(conductors, parts.everyProfile(), input);
      return { ...conductors.get(input.name), existed };
    },

    'conductor.list': ({ name }) => (name ? [conductors.get(name)] : conductors.all()),

    'conductor.texts': async ({ name }) => (await loadSetup()).textsOf(conductors.get(name)),

    'conductor.note': async (input, { caller }) => {
      const own = conductors.ofSession(localSession(await callerOf(parts, caller))?.id ?? '');
      if (!own)
        throw new MusterError('NOT_ALLOWED', 'Only a conductor can write its notes this way. Edit the file.');
      (await import('../../automation/conductors/folder.ts')).writeNote(own.folder, input);
    },

    'conductor.teardown': async ({ name, remove }, { caller }) => {
      await refuseAgent(parts, caller, 'tear down a conductor');
      if (remove) return { keptAs: await (await loadSetup()).remove(conductors, name) };
      await conductors.stop(name);
      return {};
    },

    'conductor.grant': async ({ name, mayApprove }, { caller }) => {
      await refuseAgent(parts, caller, "change a conductor's rights");
      await (await loadSetup()).grant(conductors, name, mayApprove);
      return conductors.get(name);
    },

    'conductor.heartbeat': async ({ name }, { caller }) => {
      await refuseAgent(parts, caller, 'send a heartbeat');
      const conductor = conductors.get(name);
      if (conductor.isPaused)
        throw new MusterError('INVALID_OPERATION', `"${name}" is paused. Resume it first.`);
      return { skipped: conductors.heartbeat.beat(conductor) };
    },

    'conductor.move': async ({ name, profile }, { caller }) => {
      await refuseAgent(parts, caller, 'move a conductor');
      await (await loadSetup()).move(conductors, name, profiles.get(profile).parts);
    },
  };
}
