import { basename } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import type { Config } from '../config/schema.ts';
import type { Adapter } from './adapter.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import { inspectCommand } from './command-line.ts';
import { customAdapter } from './custom/custom.ts';
import { gemini } from './gemini/gemini.ts';
import { opencode } from './opencode/opencode.ts';
import { pi } from './pi/pi.ts';
import { shell } from './shell/shell.ts';

export const AGENTS: Adapter[] = [claude, codex, gemini, opencode, pi];
export const BUILT_IN_TOOLS: Adapter[] = [...AGENTS, shell];
export const DEFAULT_TOOL: string = claude.name;

/** Every tool that a session can run. A custom tool cannot take a built-in one's name. */
export function allTools(config: Config): Adapter[] {
  const custom = Object.entries(config.tools).filter(
    ([name]) => !BUILT_IN_TOOLS.some((tool) => tool.name === name),
  );
  return [...AGENTS, ...custom.map(([name, tool]) => customAdapter(name, tool)), shell];
}

export function findTool(config: Config, name: string): Adapter | undefined {
  const custom = Object.hasOwn(config.tools, name) ? config.tools[name] : undefined;
  return BUILT_IN_TOOLS.find((tool) => tool.name === name) ?? (custom && customAdapter(name, custom));
}

export function requireTool(config: Config, name: string): Adapter {
  const tool = findTool(config, name);
  if (tool) return tool;
  throw new MusterError(
    'INVALID_OPERATION',
    `The tool "${name}" is not defined. Add [tools.${name}] to config.toml.`,
  );
}

/** The format names no agent: its records are those of the one agent that has it. */
export function requireSharingAgent(): Adapter & Required<Pick<Adapter, 'sharing'>> {
  const agent = AGENTS.find(({ sharing }) => sharing);
  if (!agent?.sharing) throw new Error('No agent has a share format');
  return { ...agent, sharing: agent.sharing };
}

/** Refuses the shell and command lines, either of which would let the caller run what it likes. */
export function requireNamedAgent(config: Config, name = ''): void {
  if (findTool(config, name)?.takesTask) return;
  const names = allTools(config).flatMap((tool) => (tool.takesTask ? [tool.name] : []));
  throw new MusterError(
    'NOT_ALLOWED',
    `"${name}" is not the name of an agent. Choose from: ${names.join(', ')}.`,
  );
}

/** Reads what follows `-c`: a tool's name, a command line that starts an agent, or any other command line. */
export function chooseTool(
  config: Config,
  typed = config.default_tool ?? DEFAULT_TOOL,
): { tool: string; command?: string } {
  if (findTool(config, typed)) return { tool: typed };
  const program = basename(inspectCommand(typed).words?.[0] ?? '');
  const agent = AGENTS.find((candidate) => candidate.command({}) === program);
  return { tool: (agent ?? shell).name, command: typed };
}

export function isChildVariable(name: string): boolean {
  return AGENTS.some((agent) => agent.childVariables?.test(name));
}
