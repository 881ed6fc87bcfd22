import { DEFAULT_GROUP } from '../../../shared/group.ts';
import type { Preset } from '../../../shared/saved.ts';
import { joinWords, splitWords } from '../../../shared/words.ts';
import type { WorktreeDraft } from './worktree-draft.ts';

export interface Draft extends WorktreeDraft {
  agent: string;
  command: string;
  path: string;
  title: string;
  model: string;
  /** Only a preset brings arguments, and with them their field. */
  args?: string;
  group: string;
  task: string;
  assertDone: boolean;
  mcps: string[];
  /** '' leaves it to the group and the profile. */
  account: string;
}

/** What the user has set in the form, and which of that came from a preset. */
export type Touched = Partial<Draft> & { fromPreset?: Partial<Draft> };

/** A preset takes the place of the one before it. A task that the user typed stays, after the preset's. */
export function withPreset({ fromPreset = {}, ...touched }: Touched, preset: Preset): Touched {
  const isOwn = ([name, value]: [string, unknown]): boolean => fromPreset[name as keyof Draft] !== value;
  const given = {
    agent: preset.tool || undefined,
    model: preset.model || undefined,
    args: preset.extra_args?.length ? joinWords(preset.extra_args) : undefined,
    path: preset.path,
    group: preset.group || undefined,
    inWorktree: preset.worktree,
    task: preset.task?.trim() || undefined,
  };
  const fields: Partial<Draft> = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== undefined),
  );
  const isAboutAgent = ([name]: [string, unknown]): boolean =>
    !!fields.agent && /^(command|model|args)$/.test(name);
  const own = Object.fromEntries(
    Object.entries(touched).filter((entry) => isOwn(entry) && !isAboutAgent(entry)),
  );
  const typed = touched.task?.replace(fromPreset.task ?? '', '').trim();
  const task = [fields.task, typed].filter(Boolean).join('\n\n');
  return { ...own, ...(fields.path && { base: '' }), ...fields, task, fromPreset: fields };
}

export function presetOf(draft: Draft): Preset {
  return {
    tool: draft.agent || draft.command.trim() || undefined,
    model: draft.model.trim() || undefined,
    extra_args: draft.args?.trim() ? splitWords(draft.args) : undefined,
    path: draft.path.trim() || undefined,
    group: draft.group === DEFAULT_GROUP ? undefined : draft.group,
    worktree: draft.inWorktree,
    task: draft.task.trim() || undefined,
  };
}
