import type { Adapter } from '../adapter.ts';
import { runsProgram } from '../flags.ts';
import { agentDeck } from './agent-deck.ts';
import { dialogs } from './dialogs.ts';
import { readHook } from './hooks.ts';
import { launch } from './launch.ts';
import { mcp } from './mcp.ts';
import { outputRows, readScreen } from './screen.ts';
import { outranksSignIn } from './sign-in.ts';
import { textOnly } from './text-only.ts';
import { phaseOf, watchStatus } from './status-file.ts';
import { readGauges } from './status-line.ts';
import { conversations } from './transcript.ts';

const UTILITIES =
  /^(mcp|agents|attach|auth|auto-mode|daemon|doctor|gateway|import|install|logs|plugins?|purge|respawn|rm|setup-token|stop|kill|update|upgrade|--(chrome-native-host|.*-mcp))$/;

export const claude: Adapter = {
  name: 'claude',
  label: 'Claude Code',
  command: () => 'claude',
  installHint: 'npm install -g @anthropic-ai/claude-code',
  takesTask: true,
  instructionsFile: 'CLAUDE.md',
  canAskFirst: true,
  assertsDone: true,
  newlineKey: '\x1b[13;2u',
  childVariables:
    /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|EFFORT)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|.*SESSION.*|MESSAGING_.*))$/,
  outranksSignIn,
  conversations,
  sharing: async () => (await import('./sharing.ts')).sharing,
  agentDeck,
  skillFolder: '.claude/skills',
  canFork: true,
  dialogs,
  mcp,
  isProcess: (argv) => runsProgram(argv, /(^|\/)claude(\.exe)?$|\/claude\/versions\/[\d.]+$/, UTILITIES),
  startupSettleMs: 1000,
  launch,
  textOnly,
  channelArgs: (channels) => ['--channels', ...channels],
  readHook,
  readGauges,
  watchStatus,
  phaseOf,
  readScreen,
  outputRows,
};
