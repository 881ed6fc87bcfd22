import type { Adapter } from '../adapter.ts';
import { runsProgram } from '../flags.ts';
import { agentDeck } from './agent-deck.ts';
import { readOwnGauges } from '../gauges.ts';
import { dialogs } from './dialogs.ts';
import { readHook } from './hooks.ts';
import { adjustMessage, asPrompt, launch, STARTUP_VARIABLES } from './launch.ts';
import { mcp } from './mcp.ts';
import { hasTakenPaste, outputRows, readScreen } from './screen.ts';
import { textOnly } from './text-only.ts';
import { conversations } from './transcript.ts';

const UTILITIES =
  /^(completion|mcp|attach|debug|providers|auth|agent|upgrade|uninstall|serve|web|models|stats|export|import|github|session|plugin|db)$/;

export const opencode: Adapter = {
  name: 'opencode',
  label: 'OpenCode',
  command: () => 'opencode',
  installHint: 'npm install -g opencode-ai',
  takesTask: true,
  instructionsFile: 'AGENTS.md',
  canAskFirst: true,
  assertsDone: true,
  newlineKey: '\x1b[13;2u',
  childVariables: new RegExp(`^(AGENT|OPENCODE|OPENCODE_PID|${STARTUP_VARIABLES})$`),
  conversations,
  agentDeck,
  skillFolder: '.agents/skills',
  hasUnreportedDialogs: true,
  canFork: true,
  dialogs,
  mcp,
  isProcess: (argv) => runsProgram(argv, /(^|\/)\.?opencode(\.exe)?$/, UTILITIES),
  launch,
  textOnly,
  asPrompt,
  adjustMessage,
  hasTakenPaste,
  readHook,
  readGauges: readOwnGauges,
  readScreen,
  outputRows,
};
