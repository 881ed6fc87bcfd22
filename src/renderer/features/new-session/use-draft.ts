import { useState } from 'react';
import { DEFAULT_GROUP } from '../../../shared/group.ts';
import { onHost } from '../../../shared/host.ts';
import type { Preset } from '../../../shared/saved.ts';
import { splitWords } from '../../../shared/words.ts';
import type { Tool } from '../../../shared/workspace.ts';
import type { RepoSummary } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { type Request, useRequest } from '../forms/use-request.tsx';
import { machineOf } from '../hosts/store.ts';
import { addColumns } from '../layout/operations.ts';
import { navigate, showSession } from '../layout/store.ts';
import { closeOverlay, type OverlayProps, useOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useConfig } from '../settings/config-store.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { useRepository } from '../worktrees/use-repository.ts';
import { OWN_COMMAND } from './agent-picker.tsx';
import { type Draft, type Touched, withPreset } from './draft.ts';
import { usualFolder } from './folder-field.tsx';
import { installedAgent, useTools } from './use-tools.ts';
import { planWorktrees, type WorktreePlan } from './worktree-draft.ts';

interface DraftState {
  draft: Draft;
  /** The remote host that the folder is on. */
  host?: string;
  /** Absent until the engine has answered. */
  tools?: Tool[];
  tool?: Tool;
  takesTask: boolean;
  /** Absent where the folder can have no worktree. */
  worktree?: { repository: RepoSummary; plan: WorktreePlan | undefined; others: Tool[] };
  request: Request;
  change(fields: Partial<Draft>): void;
  applyPreset(preset: Preset): void;
  submit(): Promise<void>;
  discard(): void;
}

/** The agent of the last session that this window started, which a new default overrules. */
let last: { agent: string; defaultTool: string } | undefined;
/** A form with a task in it outlasts Esc or a stray click, until it is sent or cancelled. */
let unsent: Touched = {};

function discard(): void {
  unsent = {};
  if (useOverlay.getState()?.kind === 'new-session') closeOverlay();
}

/** The new-session form. A field that the user has not touched follows from the others. */
export function useDraft(near: OverlayProps<'new-session'>): DraftState {
  const { settings, groups } = useWorkspace.getState();
  const [touched, setTouched] = useState<Touched>(() => ({
    ...(near.preset ? withPreset(unsent, near.preset) : unsent),
    ...near.given,
  }));
  // A folder may also be dropped on the open form.
  const [given, setGiven] = useState(near.given);
  if (given !== near.given) {
    setGiven(near.given);
    setTouched({ ...touched, base: '', ...near.given });
  }
  const request = useRequest();
  const { setError, run } = request;

  const wanted = touched.group ?? near.group ?? DEFAULT_GROUP;
  const host = machineOf(touched.path ?? wanted);
  const group = machineOf(wanted) === host ? wanted : host ? onHost(host, '') : DEFAULT_GROUP;
  const folder = [
    groups.find(({ path }) => path === group)?.defaultPath,
    near.path,
    settings.defaultPath,
  ].find((path) => path !== undefined && machineOf(path) === host);
  const tools = useTools(setError, host);
  const { defaultTool } = settings;
  const isChosen = useConfig()?.written.default_tool !== undefined;
  const usual = (!isChosen && installedAgent(tools, defaultTool)) || defaultTool;
  const agent = touched.agent ?? (last?.defaultTool === defaultTool ? last.agent : usual);
  const tool = tools?.find(({ name }) => name === agent);
  // The default tool of config.toml may be a whole command line.
  const isCommand = agent === OWN_COMMAND || (tools !== undefined && !tool);
  const draft: Draft = {
    command: isCommand ? agent : '',
    path: folder ? shortPath(folder) : usualFolder(host),
    title: '',
    model: '',
    task: '',
    assertDone: tool?.assertsDone ?? false,
    branch: '',
    base: '',
    rivals: [],
    mcps: [],
    account: '',
    ...touched,
    ...(host && { mcps: [], account: '' }),
    group,
    agent: isCommand ? OWN_COMMAND : agent,
  };
  const takesTask = tool?.takesTask ?? !isCommand;
  const task = takesTask && draft.task.trim() ? draft.task : '';
  const repository = useRepository(draft.path.trim());
  const others =
    (task && tools?.filter((other) => other.takesTask && other.executable && other !== tool)) || [];
  const rivals = others.map(({ name }) => name).filter((name) => draft.rivals.includes(name));
  const planIn = (found: typeof repository): WorktreePlan | undefined =>
    planWorktrees({ ...draft, task }, [agent, ...rivals], found, settings);

  const change = (fields: Partial<Draft>): void =>
    keep({ ...touched, ...(fields.path !== undefined && { base: '' }), ...fields });
  const applyPreset = (preset: Preset): void => keep(withPreset(touched, preset));

  function keep(next: Touched): void {
    unsent = next.task ? { ...next, path: next.path ?? draft.path } : {};
    setTouched(next);
    setError(undefined);
  }

  async function submit(): Promise<void> {
    const [path, command] = [draft.path.trim(), isCommand ? draft.command.trim() : agent];
    if (!command) return setError('Type the command to run, or pick an agent.');
    if (!/^[/~]/.test(host ? path.slice(onHost(host, '').length) : path))
      return setError('Give the folder’s whole path, starting with / or ~, or browse for it.');
    const model = (tool?.takesModel && draft.model.trim()) || undefined;
    const title = draft.title.trim() || undefined;
    // Without git a session can still start, but not in the folder itself once a worktree was promised.
    const unlessShown = (failure: unknown): Promise<null> =>
      planIn(repository) ? Promise.reject(failure) : Promise.resolve(null);
    await run(async (skipScripts) => {
      const extraArgs = draft.args ? splitWords(draft.args) : undefined;
      // Asked again, as what is shown may be of the folder as it was half typed.
      const plan =
        (draft.inWorktree ?? task)
          ? planIn(await call('worktree.repository', { path }).catch(unlessShown))
          : undefined;
      const commands = plan ? [command, ...rivals] : [command];
      const starts = commands.map((each, index) =>
        call('session.add', {
          path,
          command: each,
          title: title && commands.length > 1 ? `${title} (${each})` : title,
          group,
          mcps: takesTask ? draft.mcps : [],
          ...(index === 0 && { model, extraArgs, account: draft.account || undefined }),
          ...(task && { task, assertDone: touched.assertDone }),
          worktree: plan && {
            branch: plan.branches[index],
            newBranch: !plan.isExisting,
            base: draft.base || undefined,
            skipScripts,
          },
          start: true,
        }),
      );
      // If none starts, the form stays and says why.
      const ids = (await Promise.allSettled(starts)).flatMap((start) =>
        start.status === 'fulfilled' ? start.value.id : [],
      );
      const [first = (await Promise.race(starts)).id] = ids;
      starts.forEach(attempt);
      last = { agent: command, defaultTool };
      discard();
      if (plan && ids.length > 1) navigate((layout) => addColumns(layout, ids, title ?? plan.stem));
      else showSession(first);
    });
  }

  const worktree = repository?.hasCommits ? { repository, plan: planIn(repository), others } : undefined;
  return { draft, host, tools, tool, takesTask, worktree, request, change, applyPreset, submit, discard };
}
