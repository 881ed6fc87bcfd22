import { Import } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';

export const agentDeckCommands = [
  {
    id: 'agentDeck.import',
    label: 'Import from agent-deck…',
    icon: Import,
    menu: 'File',
    action: () => () => openOverlay({ kind: 'import-agent-deck' }),
  },
] as const satisfies Command[];
