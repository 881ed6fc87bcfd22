import { join } from 'node:path';
import type { AgentDeckRules } from '../agent-deck-rules.ts';

export const agentDeck: AgentDeckRules = {
  switches: [],
  madeUpCommand: /\bsession_dir=/,
  resumesNewest: true,
  carry: ({ id, home }) => ({ args: ['--session-dir', join(home, '.pi', 'agent-deck', id)] }),
};
