import type { Adapter } from '../adapter.ts';
import { runsProgram } from '../flags.ts';
import { agentDeck } from './agent-deck.ts';
import { readOwnGauges } from '../gauges.ts';
import { conversations } from './conversations.ts';
import { dialogs } from './dialogs.ts';
import { readHook } from './extension.ts';
import { launch } from './launch.ts';
import { mcp } from './mcp.ts';
import { readProgramStatus } from './program-status.ts';
import { outputRows, readScreen } from './screen.ts';
import { textOnly } from './text-only.ts';

const UTILITIES = /^(install|remove|uninstall|update|list|config|auth|mcp)$/;

export const pi: Adapter = {
  name: 'pi',
  label: 'Pi',
  command: () => 'pi',
  installHint: 'npm install -g @earendil-works/pi-coding-agent',
  takesTask: true,
  instructionsFile: 'AGENTS.md',
  canAskFirst: true,
  assertsDone: true,
  newlineKey: '\x1b[13;2u',
  childVariables:
    /^(AI_AGENT|PI_(CODING_AGENT|SESSION_(ID|FILE)|PROVIDER|MODEL|REASONING_LEVEL|PROGRAM_STATUS))$/,
  conversations,
  agentDeck,
  skillFolder: '.agents/skills',
  canFork: true,
  dialogs,
  mcp,
  isProcess: (argv) => runsProgram(argv, /(^|\/)pi$|\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/, UTILITIES),
  hasUnreportedDialogs: true,
  // The editor is drawn before Enter works, and looks the same. The extension says exactly when it does.
  startupSettleMs: 3000,
  launch,
  textOnly,
  readHook,
  readGauges: readOwnGauges,
  readProgramStatus,
  readScreen,
  outputRows,
};
