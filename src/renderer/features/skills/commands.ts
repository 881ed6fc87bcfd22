import { BookOpen } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { onSession } from '../sessions/commands.ts';

export const skillCommands = [
  {
    id: 'session.skills',
    label: 'Skills…',
    icon: BookOpen,
    menu: 'Session',
    needs: 'Muster cannot attach skills to what this session runs.',
    action: onSession(
      (session) => openOverlay({ kind: 'skills', session }),
      ({ takesSkills }) => !!takesSkills,
    ),
  },
] as const satisfies Command[];
