import { existsSync } from 'node:fs';
import { refuseAgent } from '../../sessions/caller.ts';
import { Serial } from '../../system/serial.ts';
import type { EngineControls } from './engine.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';
import { placeSession } from './worktrees.ts';

/** Shared by all profiles, since two imports at once would each add everything. */
const turns = new Serial();

export function agentDeckHandlers(
  parts: EngineParts,
  { profiles }: EngineControls,
): Handlers<Named<'agentDeck'>> {
  return {
    'agentDeck.find': async () => {
      const [{ deckPlaces, hasDeck }, { ledgerPath }] = await Promise.all([
        import('../../agent-deck/locate.ts'),
        import('../../agent-deck/ledger.ts'),
      ]);
      const isFound = hasDeck(deckPlaces(await parts.environment.get()));
      return { isFound, wasImported: existsSync(ledgerPath(parts.paths)) };
    },

    'agentDeck.import': async (input, { caller }) => {
      if (!input.dryRun) await refuseAgent(parts, caller, 'import settings');
      const { importDeck } = await import('../../agent-deck/import-deck.ts');
      await profiles.recovered();
      return turns.run('import', () =>
        importDeck(
          parts,
          {
            all: parts.everyProfile,
            async create(name) {
              profiles.create(name);
              await profiles.get(name).recovered;
              return profiles.get(name).parts;
            },
            goals: (name) => profiles.get(name).goals.store,
            watchers: (name) => profiles.get(name).watchers,
            setDefault: (name) => profiles.setDefault(name),
            place: (own, session) => placeSession(own, session, {}, {}, async ({ path }) => path),
          },
          input,
        ),
      );
    },
  };
}
