import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { shellQuote } from '../../test/rig/mock-model/steps.ts';

export interface StandInOptions {
  /** The tool's name. */
  name?: string;
  /** Has it write OSC 7501, and Muster read that. */
  programStatus?: boolean;
  /** False leaves out the screen patterns. */
  patterns?: boolean;
  /** A file that gets each prompt, as one JSON string a line. */
  log?: string;
  /** More of the stand-in's flags. */
  args?: string[];
}

const PATTERNS = {
  prompt_patterns: ['stand-in ❯'],
  busy_patterns: ['esc to interrupt'],
  blocked_patterns: ['re:\\? \\(y/n', '(type your answer)'],
};

/** The block of config.toml that makes the stand-in agent a custom tool, named `stand-in` by default. */
export function standInConfig(options: StandInOptions = {}): string {
  const { name = 'stand-in', programStatus = false, patterns = true, log, args = [] } = options;
  const program = [process.env.MUSTER_TEST_NODE ?? 'node', join(import.meta.dirname, 'agent.mjs')];
  const tool = {
    command: [...program, ...(programStatus ? ['--program-status'] : []), ...args].map(shellQuote).join(' '),
    label: 'Stand-in',
    program_status: programStatus,
    ask_first_args: [],
    ...(patterns && PATTERNS),
    ...(log && { env: { STAND_IN_LOG: log } }),
  };
  return `${stringify({ tools: { [name]: tool } })}\n`;
}
