import type { Adapter } from '../adapter.ts';
import { runsProgram } from '../flags.ts';
import { agentDeck } from './agent-deck.ts';
import { conversations } from './conversations.ts';
import { dialogs } from './dialogs.ts';
import { extension } from './extension.ts';
import { readHook } from './hooks.ts';
import { asPrompt, launch } from './launch.ts';
import { mcp } from './mcp.ts';
import { mendTranscript } from './mend-transcript.ts';
import { outputRows, readScreen } from './screen.ts';
import { textOnly } from './text-only.ts';
import { readTitle } from './title.ts';

const UTILITIES = /^(mcp|extensions?|skills?|hooks?|gemma|models)$/;

export const gemini: Adapter = {
  name: 'gemini',
  label: 'Gemini CLI',
  command: () => 'gemini',
  installHint: 'npm install -g @google/gemini-cli',
  takesTask: true,
  instructionsFile: 'GEMINI.md',
  canAskFirst: true,
  assertsDone: true,
  newlineKey: '\x1b[13;2u',
  // Enter right after a paste adds a line, and a busy Gemini reads the two together however far apart they were sent.
  hasTakenPaste: (screen) => readScreen(screen)?.draft !== '',
  pauseBeforeEnterMs: 250,
  startupSettleMs: 1000,
  // Its hook names a dialog before it is drawn. An answer is told by the title, so the wait delays nothing.
  dialogDelayMs: 3000,
  childVariables:
    /^GEMINI_(CLI|CLI_(IN_SHELL|NESTED_SESSION|NO_RELAUNCH|WORKTREE_HANDLED|MUSTER_(HOOK|CONTEXT|MCP_.*))|PROJECT_DIR|PLANS_DIR|CWD|SESSION_ID)$/,
  conversations,
  agentDeck,
  skillFolder: '.agents/skills',
  canFork: true,
  dialogs,
  mcp,
  installedHooks: extension,
  isProcess: (argv) =>
    runsProgram(argv, /(^|\/)gemini$|\/gemini-cli\/(bundle\/gemini|dist\/index)\.js$/, UTILITIES),
  launch,
  textOnly,
  asPrompt,
  readHook,
  mendFiles: mendTranscript,
  readTitle,
  readScreen,
  outputRows,
};
