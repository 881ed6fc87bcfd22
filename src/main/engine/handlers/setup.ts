import { refuseAgent } from '../../sessions/caller.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function setupHandlers(parts: EngineParts): Handlers<Named<'setup'>> {
  return {
    'setup.check': async ({ rescan }) => {
      if (rescan) parts.environment.forget();
      return (await import('../../setup/checklist.ts')).checklist(parts);
    },
    'setup.linkCommand': async (_input, { caller }) => {
      await refuseAgent(parts, caller, "change the user's PATH");
      return (await import('../../setup/link-command.ts')).linkCommand(parts);
    },
  };
}
