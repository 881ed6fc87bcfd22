import type { Adapter } from '../adapter.ts';
import { runsProgram } from '../flags.ts';
import { agentDeck } from './agent-deck.ts';
import { runsConversation } from './arguments.ts';
import { conversationOfTitle, conversations } from './conversations.ts';
import { dialogs } from './dialogs.ts';
import { readHook } from './hooks.ts';
import { launch } from './launch.ts';
import { mcp } from './mcp-config.ts';
import { readProgramStatus } from './program-status.ts';
import { outputRows, readScreen } from './screen.ts';
import { isSubAgentAtWork } from './sub-agents.ts';
import { textOnly } from './text-only.ts';

export const codex: Adapter = {
  name: 'codex',
  label: 'Codex',
  command: () => 'codex',
  installHint: 'npm install -g @openai/codex',
  takesTask: true,
  instructionsFile: 'AGENTS.md',
  canAskFirst: true,
  allowsOnlyFolders: true,
  assertsDone: true,
  newlineKey: '\x1b[13;2u',
  childVariables:
    /^CODEX_(CI|VERSION|(SESSION|THREAD|TOOL_CALL)_ID|PERMISSION_PROFILE|SANDBOX(_NETWORK_DISABLED)?|MANAGED_.*|APPLY_PATCH_.*)$/,
  conversations,
  agentDeck,
  skillFolder: '.agents/skills',
  canFork: true,
  dialogs,
  mcp,
  isProcess: (argv) => runsProgram(argv, /(^|\/)codex(\.js)?$/) && runsConversation(argv),
  hasUnreportedDialogs: true,
  // It waits for a second without typing.
  dialogDelayMs: 1500,
  startupSettleMs: 1000,
  launch,
  textOnly,
  queueArgs: (id, text) => ['queue', `--thread=${id}`, `--message=${text}`],
  readHook,
  readProgramStatus,
  conversationOfTitle,
  isSubAgentAtWork,
  readScreen,
  outputRows,
};
