import { FileDown, Share } from 'lucide-react';
import { desktop } from '../../bridge.ts';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';

async function chooseShare(): Promise<void> {
  const file = await desktop('pickFile', { title: 'Choose a share file', extension: 'json' });
  if (file) openOverlay({ kind: 'import-share', file });
}

export const sharingCommands = [
  {
    id: 'share.export',
    label: 'Export conversation…',
    short: 'Export…',
    icon: Share,
    menu: 'Session',
    action: ({ sessionId }) => {
      const session = getSession(sessionId);
      return session?.conversationId ? () => openOverlay({ kind: 'export', session }) : undefined;
    },
  },
  {
    id: 'share.import',
    label: 'Import a shared conversation…',
    icon: FileDown,
    menu: 'File',
    action: () => () => attempt(chooseShare()),
  },
] as const satisfies Command[];
