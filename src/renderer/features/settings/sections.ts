import * as icons from 'lucide-react';
import type { ComponentType } from 'react';
import { GeneralSection } from './sections/general.tsx';
import { AgentsSection } from './sections/agents.tsx';
import { PresetsSection } from './sections/presets.tsx';
import { PromptsSection } from './sections/prompts.tsx';
import { WorktreesSection } from './sections/worktrees.tsx';

import { TerminalSection } from './sections/terminal.tsx';

import { KeysSection } from './sections/keys.tsx';

import { NotificationsSection } from './sections/notifications.tsx';

import { PricesSection } from '../usage/prices-section.tsx';

import { McpSection } from '../mcp/settings-section.tsx';

import { AccountsSection } from '../accounts/accounts-section.tsx';
import { HostsSection } from '../hosts/hosts-section.tsx';
import { SkillsSection } from '../skills/skills-section.tsx';

export interface Section {
  /** For `openPage({ name: 'settings', section })`. */
  id: string;
  label: string;
  icon: icons.LucideIcon;
  /** `SettingGroup`s from layout.tsx, with the rows of controls.tsx. The page draws the heading. */
  View: ComponentType;
}

/** In the order of the page. All of them are in its bundle, and none in the launch's. */
export const SECTIONS: [Section, ...Section[]] = [
  { id: 'general', label: 'General', icon: icons.SlidersHorizontal, View: GeneralSection },
  { id: 'agents', label: 'Agents', icon: icons.Bot, View: AgentsSection },
  { id: 'worktrees', label: 'Worktrees', icon: icons.GitBranch, View: WorktreesSection },
  { id: 'presets', label: 'Presets', icon: icons.Bookmark, View: PresetsSection },
  { id: 'prompts', label: 'Saved prompts', icon: icons.MessageSquareText, View: PromptsSection },

  { id: 'terminal', label: 'Terminal', icon: icons.SquareTerminal, View: TerminalSection },

  { id: 'keys', label: 'Keys', icon: icons.Keyboard, View: KeysSection },

  { id: 'notifications', label: 'Notifications', icon: icons.Bell, View: NotificationsSection },

  { id: 'prices', label: 'Prices', icon: icons.CircleDollarSign, View: PricesSection },

  { id: 'mcp', label: 'MCP servers', icon: icons.Plug, View: McpSection },

  { id: 'skills', label: 'Skills', icon: icons.BookOpen, View: SkillsSection },
  { id: 'accounts', label: 'Accounts', icon: icons.UserRound, View: AccountsSection },
  { id: 'hosts', label: 'Remote hosts', icon: icons.Server, View: HostsSection },
];
