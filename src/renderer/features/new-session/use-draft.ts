import { useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { DEFAULT_GROUP } from '../../../shared/group.ts';
import type { Tool } from '../../../shared/workspace.ts';
import { call } from '../../bridge.ts';
import { showSession } from '../layout/store.ts';
import { closeOverlay, type OverlayProps, useOverlay } from '../overlays/store.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { OWN_COMMAND } from './agent-picker.tsx';
import { recentFolders } from './folder-field.tsx';
import { useTools } from './use-tools.ts';

interface Draft {
  agent: string;
  command: string;
  path: string;
  title: string;
  model: string;
  group: string;
  task: string;
  assertDone: boolean;
}

interface DraftState {
  draft: Draft;
  /** Absent until the engine has answered. */
  tools?: Tool[];
  tool?: Tool;
  takesTask: boolean;
  error?: string;
  busy: boolean;
  change(fields: Partial<Draft>): void;
  submit(): Promise<void>;
  discard(): void;
}

/** The agent of the last session that this window started. */
let lastAgent: string | undefined;
/** A form with a task in it outlasts Esc or a stray click, until it is sent or cancelled. */
let unsent: Partial<Draft> = {};

function discard(): void {
  unsent = {};
  if (useOverlay.getState()?.kind === 'new-session') closeOverlay();
}

/** The new-session form. A field that the user has not touched follows from the others. */
export function useDraft(near: OverlayProps<'new-session'>): DraftState {
  const { settings, groups } = useWorkspace.getState();
  const [touched, setTouched] = useState(unsent);
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  const tools = useTools(setError);

  const group = touched.group ?? near.group ?? DEFAULT_GROUP;
  const folder = groups.find(({ path }) => path === group)?.defaultPath ?? near.path ?? settings.defaultPath;
  const agent = touched.agent ?? lastAgent ?? settings.defaultTool;
  const tool = tools?.find(({ name }) => name === agent);
  // The default tool of config.toml may be a whole command line.
  const isCommand = agent === OWN_COMMAND || (tools !== undefined && !tool);
  const draft: Draft = {
    command: isCommand ? agent : '',
    path: folder ? shortPath(folder) : (recentFolders()[0] ?? '~'),
    title: '',
    model: '',
    group,
    task: '',
    assertDone: tool?.assertsDone ?? false,
    ...touched,
    agent: isCommand ? OWN_COMMAND : agent,
  };
  const takesTask = tool?.takesTask ?? !isCommand;

  function change(fields: Partial<Draft>): void {
    const next = { ...touched, ...fields };
    unsent = next.task ? { ...next, path: next.path ?? draft.path } : {};
    setTouched(next);
    setError(undefined);
  }

  async function submit(): Promise<void> {
    if (busy) return;
    const [path, command] = [draft.path.trim(), isCommand ? draft.command.trim() : agent];
    if (!command) return setError('Type the command to run, or pick an agent.');
    if (!/^[/~]/.test(path))
      return setError('Give the folder’s whole path, starting with / or ~, or browse for it.');
    const task = takesTask && draft.task.trim() ? { task: draft.task, assertDone: touched.assertDone } : {};
    setBusy(true);
    try {
      const title = draft.title.trim() || undefined;
      const model = (tool?.takesModel && draft.model.trim()) || undefined;
      const session = await call('session.add', { path, command, title, group, model, ...task, start: true });
      lastAgent = command;
      discard();
      showSession(session.id);
    } catch (failure) {
      setError(messageOf(failure));
      setBusy(false);
    }
  }

  return { draft, tools, tool, takesTask, error, busy, change, submit, discard };
}
