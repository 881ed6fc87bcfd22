import { Bookmark, MessageSquareText } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { onSession } from '../sessions/commands.ts';

const pickers = () => import('./pickers.tsx');

export const savedCommands = [
  {
    id: 'session.newFromPreset',
    label: 'New session from preset…',
    icon: Bookmark,
    menu: 'File',
    action: () => () => attempt(pickers().then(({ pickPreset }) => pickPreset())),
  },
  {
    id: 'message.insertPrompt',
    label: 'Insert saved prompt…',
    icon: MessageSquareText,
    menu: 'Session',
    action: onSession(
      async ({ id }) => (await pickers()).pickPrompt(id),
      ({ terminalId }) => terminalId !== undefined,
    ),
  },
] as const satisfies Command[];
