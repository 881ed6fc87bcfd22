import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type ConfigTable, isTable, valueAt } from '../../shared/config.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Adapter } from '../agents/adapter.ts';
import { inspectCommand, wrapCommand } from '../agents/command-line.ts';
import { shell } from '../agents/shell/shell.ts';
import { AGENTS, findTool } from '../agents/tools.ts';
import { accountsOf } from '../config/accounts.ts';
import type { Config } from '../config/schema.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Deck } from './read-deck.ts';
import type { Remarks } from './remarks.ts';
import { type Instance, toolDataSchema } from './rows.ts';

/** How agent-deck stores the arguments of `-c "claude --verbose"`. */
const APPENDED_ARGUMENTS = /^\{command\}( [^$~*?]*)?$/;

export interface Source {
  deck: Deck;
  /** Its settings as Muster reads them. */
  config: Config;
  remarks: Remarks;
}

type Settings = Pick<
  SessionRecord,
  'tool' | 'command' | 'wrapper' | 'model' | 'extraArgs' | 'env' | 'envFile' | 'account'
>;

const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' && value.trim()) || undefined;

function tableAt({ deck }: Source, ...key: string[]): ConfigTable {
  const value = valueAt(deck.config, key);
  return isTable(value) ? value : {};
}

/** A relative env file is one that a project may or may not have. */
function projectEnvFile(source: Source, { group_path, project_path, tool }: Instance): string | undefined {
  const places = [['groups', group_path, tool], [tool], ['tools', tool]];
  return places
    .map((key) => textOf(tableAt(source, ...key).env_file))
    .find((path) => path && !/^[/~$]/.test(path) && existsSync(resolve(project_path, path)));
}

function wrapperOf(
  row: Instance,
  subject: string,
  { remarks }: Source,
): { wrapper?: string; args: string[] } {
  const wrapper = textOf(row.wrapper);
  // Left in the wrapper, they would come after the `--` that precedes a task.
  const words =
    wrapper && APPENDED_ARGUMENTS.test(wrapper) && inspectCommand(wrapper.replace('{command}', 'x')).words;
  if (words) return { args: words.slice(1) };
  try {
    wrapCommand('', wrapper);
  } catch (error) {
    // It may be what keeps the agent in a sandbox, so the session never runs without it.
    remarks.note(
      subject,
      `${messageOf(error)} It does not start until "muster session set" has changed that.`,
    );
  }
  return { wrapper, args: [] };
}

function agentSettings(
  row: Instance,
  agent: Adapter,
  subject: string,
  source: Source,
): Partial<Settings> & { conversationId?: string } {
  const { deck, config, remarks } = source;
  const { tool_options, extra_args } = toolDataSchema.parse(row.data);
  const carried = agent.agentDeck?.carry({
    id: row.id,
    home: homedir(),
    section: tableAt(source, agent.name),
    isHandWritten: deck.isHandWritten,
    data: row.data,
    options: tool_options?.options,
  });
  if (carried?.withheld) {
    remarks.leave(
      subject,
      `The permission bypass: agent-deck turns it on unasked, so here ${agent.label} asks. ` +
        `To bypass, add "${carried.withheld}" to extra_args under [${agent.name}].`,
    );
  }
  const written = textOf(row.command);
  const isOwn = written !== agent.name && !agent.agentDeck?.madeUpCommand?.test(written ?? '');
  const hasAccount = accountsOf(config, agent.name).has(row.account);
  if (row.account && !hasAccount)
    remarks.leave(subject, `The account "${row.account}", which has no config_dir for ${agent.label}.`);
  // A custom tool that is `compatible_with` an agent is that agent under another command line.
  const custom = row.tool === agent.name ? undefined : config.tools[row.tool];
  return {
    command: (isOwn && written !== row.tool ? written : undefined) ?? custom?.command,
    wrapper: custom?.wrapper,
    env: custom?.env,
    envFile: custom?.env_file,
    extraArgs: [...(carried?.args ?? []), ...(custom?.extra_args ?? []), ...extra_args],
    model: textOf(carried?.model),
    account: hasAccount ? row.account : undefined,
    conversationId: textOf(carried?.conversationId),
  };
}

function otherSettings(row: Instance, subject: string, { config, remarks }: Source): Partial<Settings> {
  const command = textOf(row.command);
  const known = findTool(config, row.tool || shell.name);
  if (known) {
    const isDefault = command === known.name || command === config.tools[known.name]?.command;
    return { tool: known.name, command: isDefault ? undefined : command };
  }
  remarks.note(
    subject,
    `Muster has no tool "${row.tool}", so it runs as a plain command, with no state and no resume.`,
  );
  return { tool: shell.name, command: command ?? row.tool };
}

/** How a session is run, and the conversation that agent-deck has recorded for it. */
export function launchSettingsOf(
  row: Instance,
  subject: string,
  source: Source,
): Settings & { conversationId?: string } {
  const like = row.tool in source.config.tools && tableAt(source, 'tools', row.tool).compatible_with;
  const agent = AGENTS.find(({ name }) => name === row.tool) ?? AGENTS.find(({ name }) => name === like);
  const settings = agent ? agentSettings(row, agent, subject, source) : otherSettings(row, subject, source);
  const { wrapper, args } = wrapperOf(row, subject, source);
  const extraArgs = [...(settings.extraArgs ?? []), ...args];
  return {
    tool: agent?.name ?? shell.name,
    ...settings,
    wrapper: wrapper ?? settings.wrapper,
    envFile: settings.envFile ?? projectEnvFile(source, row),
    extraArgs: extraArgs.length > 0 ? extraArgs : undefined,
  };
}
