import type { Call, Input } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import { savedIn } from '../shared/saved.ts';
import type { Flags } from './verb.ts';

export const promptFlag = {
  prompt: { value: 'prompt', help: 'begin with this saved prompt; any other text follows it' },
} satisfies Flags;

export const presetFlag = {
  preset: { value: 'preset', help: 'fill in what is not given from this preset in config.toml' },
} satisfies Flags;

export function named<Value>(saved: Map<string, Value>, noun: string, name: string): Value {
  const value = saved.get(name);
  if (value !== undefined) return value;
  throw new MusterError(
    'NOT_FOUND',
    `There is no ${noun} named "${name}". "muster ${noun} list" shows them.`,
  );
}

/** A saved prompt, if one is named, and then the text. */
export async function afterPrompt(
  call: Call,
  name: string | undefined,
  text: string | undefined,
): Promise<string | undefined> {
  if (name === undefined) return text;
  const prompt = named(savedIn(await call('config.get', {}), 'prompts'), 'prompt', name);
  return text ? `${prompt.trimEnd()}\n\n${text}` : prompt;
}

export async function withPreset(
  call: Call,
  name: string | undefined,
  given: Input<'session.add'>,
): Promise<Input<'session.add'>> {
  if (name === undefined) return given;
  const preset = named(savedIn(await call('config.get', {}), 'presets'), 'preset', name);
  // A model and arguments make sense only to the tool that they were chosen for.
  const isOtherTool = given.command && preset.tool && given.command !== preset.tool;
  const { model, extra_args: extraArgs } = isOtherTool ? {} : preset;
  return {
    ...given,
    command: given.command ?? (preset.tool || undefined),
    model: given.model ?? (model || undefined),
    extraArgs: extraArgs ? [...extraArgs, ...(given.extraArgs ?? [])] : given.extraArgs,
    path: given.path ?? preset.path,
    group: given.group ?? (preset.group || undefined),
    worktree: given.worktree ?? (preset.worktree ? {} : undefined),
    task: given.task ?? (preset.task?.trim() || undefined),
  };
}
