import { Plug } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { openPage } from '../pages/store.ts';
import { onSession } from '../sessions/commands.ts';

export const openCatalogue = (): void => openPage({ name: 'settings', section: 'mcp' });

export const mcpCommands = [
  {
    id: 'session.mcps',
    label: 'MCP servers of this session…',
    short: 'MCP servers…',
    icon: Plug,
    menu: 'Session',
    action: onSession(
      ({ id }) => openOverlay({ kind: 'mcps', sessionId: id }),
      ({ host }) => !host,
    ),
  },
  {
    id: 'mcp.manage',
    label: 'Manage MCP servers',
    icon: Plug,
    menu: 'File',
    notInMenuBar: true,
    action: () => openCatalogue,
  },
] as const satisfies Command[];
